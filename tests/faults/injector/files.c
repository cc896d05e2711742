/* Stand-ins for the calls on files. Each fails with EIO, which no caller has a reason to excuse. */
#include <errno.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <sys/vfs.h>

#include "fault.h"

#define TRANSFER(kind, name, call, ...)               \
    WRAPPER(ssize_t, name, __VA_ARGS__)               \
    {                                                 \
        enum effect effect = fault_meet(kind, #name); \
        if (fault_fails(effect, EIO))                 \
            return -1;                                \
        if (effect == EFFECT_SHORT && size > 1)       \
            size /= 2;                                \
        ssize_t count = __real_##name call;           \
        fault_follow(effect, fd);                     \
        return count;                                 \
    }

TRANSFER("read", read, (fd, bytes, size), int fd, void *bytes, size_t size)
TRANSFER("read", pread64, (fd, bytes, size, at), int fd, void *bytes, size_t size, off_t at)
TRANSFER("write", write, (fd, bytes, size), int fd, const void *bytes, size_t size)
TRANSFER("write", pwrite64, (fd, bytes, size, at), int fd, const void *bytes, size_t size, off_t at)

#define OPERATION(type, name, call, ...)                                  \
    WRAPPER(type, name, __VA_ARGS__)                                      \
    {                                                                     \
        enum effect effect = fault_meet("file", #name);                   \
        type result = fault_fails(effect, EIO) ? -1 : __real_##name call; \
        fault_follow(effect, -1);                                         \
        return result;                                                    \
    }

OPERATION(int, open64, (path, flags, mode), const char *path, int flags, mode_t mode)
OPERATION(int, mkostemp64, (pattern, flags), char *pattern, int flags)
OPERATION(int, stat64, (path, status), const char *path, struct stat *status)
OPERATION(int, lstat64, (path, status), const char *path, struct stat *status)
OPERATION(int, fstat64, (fd, status), int fd, struct stat *status)
OPERATION(int, access, (path, mode), const char *path, int mode)
OPERATION(int, faccessat, (at, path, mode, flags), int at, const char *path, int mode, int flags)
OPERATION(ssize_t, readlink, (path, link, size), const char *path, char *link, size_t size)
OPERATION(int, getentropy, (bytes, size), void *bytes, size_t size)
OPERATION(int, fallocate64, (fd, mode, at, size), int fd, int mode, off_t at, off_t size)
OPERATION(int, ftruncate64, (fd, size), int fd, off_t size)
OPERATION(int, fchown, (fd, owner, group), int fd, uid_t owner, gid_t group)
OPERATION(int, fchmod, (fd, mode), int fd, mode_t mode)
OPERATION(ssize_t, listxattr, (path, names, size), const char *path, char *names, size_t size)
OPERATION(ssize_t, getxattr, (path, name, value, size), const char *path, const char *name,
          void *value, size_t size)
OPERATION(int, fsetxattr, (fd, name, value, size, flags), int fd, const char *name,
          const void *value, size_t size, int flags)
OPERATION(int, fremovexattr, (fd, name), int fd, const char *name)
OPERATION(int, rename, (from, to), const char *from, const char *to)
OPERATION(int, renameat2, (at, from, to_at, to, flags), int at, const char *from, int to_at,
          const char *to, unsigned flags)

/* The tests work in memory, where tensq would reserve no room. */
WRAPPER(int, fstatfs64, int fd, struct statfs *disk)
{
    int result = __real_fstatfs64(fd, disk);
    disk->f_type = EXT4_SUPER_MAGIC;
    return result;
}

/* Waiting for the disk would show nothing. */
WRAPPER(int, fsync, int fd)
{
    (void)fd;
    enum effect effect = fault_meet("file", "fsync");
    fault_follow(effect, -1);
    return fault_fails(effect, EIO) ? -1 : 0;
}

/* Linux frees the descriptor even if it fails. */
WRAPPER(int, close, int fd)
{
    enum effect effect = fault_meet("file", "close");
    int result = __real_close(fd);
    fault_follow(effect, -1);
    return fault_fails(effect, EIO) ? -1 : result;
}
