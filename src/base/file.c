/* Whole reads and writes. */
#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <poll.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

/* After a call that failed. Whoever shares a descriptor may have made it non-blocking. */
static bool may_go_on(int fd, short readiness)
{
    if (errno == EAGAIN && poll(&(struct pollfd){fd, readiness, 0}, 1, -1) >= 0)
        return true;
    return errno == EINTR;
}

bool file_read_some(int fd, const char *name, int64_t offset, void *buffer, size_t size,
                    size_t *got, struct error *err)
{
    ssize_t count;
    do
        count = offset == FILE_IN_ORDER ? read(fd, buffer, size) : pread(fd, buffer, size, offset);
    while (count < 0 && may_go_on(fd, POLLIN));
    *got = count > 0 ? (size_t)count : 0;
    return count >= 0 || error_set(err, "%s: cannot read: %s", name, strerror(errno));
}

bool file_read(int fd, const char *name, int64_t offset, void *buffer, size_t size, size_t *got,
               struct error *err)
{
    size_t done = 0;
    for (size_t count = 1; done < size && count > 0; done += count)
        if (!file_read_some(fd, name, offset == FILE_IN_ORDER ? offset : offset + (int64_t)done,
                            (char *)buffer + done, size - done, &count, err))
            return false;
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
        else if (!may_go_on(fd, POLLOUT))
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
