/* Whole reads and writes, and scratch files. */
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

bool file_read(int fd, const char *name, int64_t offset, void *buffer, size_t size, size_t *got,
               struct error *err)
{
    size_t done = 0;
    while (done < size) {
        char *at = (char *)buffer + done;
        ssize_t count = offset == FILE_IN_ORDER
                            ? read(fd, at, size - done)
                            : pread(fd, at, size - done, offset + (int64_t)done);
        if (count == 0)
            break;
        if (count > 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return error_set(err, "%s: cannot read: %s", name, strerror(errno));
    }
    *got = done;
    return true;
}

bool file_write(int fd, const char *name, int64_t offset, const void *bytes, size_t size,
                struct error *err)
{
    for (size_t done = 0; done < size;) {
        const char *at = (const char *)bytes + done;
        ssize_t count = offset == FILE_IN_ORDER
                            ? write(fd, at, size - done)
                            : pwrite(fd, at, size - done, offset + (int64_t)done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            return error_set(err, "%s: cannot write: %s", name, strerror(errno));
    }
    return true;
}

/* Returns 0 or an errno. */
static int reserve(int fd, int64_t size)
{
    struct statfs disk;
    if (fstatfs(fd, &disk) != 0)
        return 0;
    /* A hopeless fallocate would fill the disk, for everyone, before it failed. */
    if (disk.f_blocks > 0 && disk.f_bsize > 0 && (uint64_t)(size / disk.f_bsize) > disk.f_bfree)
        return ENOSPC;
    /* On tmpfs it would touch every page one more time. */
    if (disk.f_type == TMPFS_MAGIC || fallocate(fd, 0, 0, size) == 0)
        return 0;
    return errno == ENOSPC || errno == EDQUOT || errno == EFBIG ? errno : 0;
}

bool file_reserve(int fd, const char *name, int64_t size, struct error *err)
{
    int failure = reserve(fd, size);
    return !failure ||
           error_set(err, "%s: cannot write %" PRId64 " bytes: %s", name, size, strerror(failure));
}

const char *file_scratch_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

/* Returns a descriptor, or -1 with errno set. A signal must not find the file with a name. */
static int open_unnamed(const char *folder)
{
    int fd = open(folder, O_TMPFILE | O_RDWR | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (fd >= 0)
        return fd;
    /* Not every file system can make one without. */
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/.tensq-XXXXXX", folder);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    if ((fd = mkostemp(path, O_CLOEXEC)) >= 0)
        unlink(path);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return fd;
}

bool file_open_scratch(int *fd, struct error *err)
{
    int opened = open_unnamed(file_scratch_folder());
    if (opened < 0) {
        error_set(err, "cannot make a scratch file in %s: %s", file_scratch_folder(),
                  strerror(errno));
        return error_hint(err, "set TMPDIR to a folder that can be written");
    }
    *fd = opened;
    return true;
}
