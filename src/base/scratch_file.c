/* Making scratch files, and counting those that take memory. */
#include "base/scratch_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statfs.h>
#include <unistd.h>

const char *scratch_file_folder(void)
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

bool scratch_file_open(struct scratch_file *file, struct budget *budget, struct error *err)
{
    struct statfs system = {0};
    int fd = open_unnamed(scratch_file_folder());
    if (fd < 0) {
        error_set(err, "cannot make a scratch file in %s: %s", scratch_file_folder(),
                  strerror(errno));
        return error_hint(err, "set TMPDIR to a folder that can be written");
    }
    bool is_memory =
        fstatfs(fd, &system) == 0 && (system.f_type == TMPFS_MAGIC || system.f_type == RAMFS_MAGIC);
    *file = (struct scratch_file){true, fd, .budget = is_memory ? budget : NULL,
                                  .room = (uint64_t)system.f_bavail * (uint64_t)system.f_bsize};
    return true;
}

bool scratch_file_grow(struct scratch_file *file, size_t size, struct error *err)
{
    if (file->budget && !budget_charge(file->budget, size, err))
        return error_hint(err,
                          "%s is in memory, so scratch files there count against the budget; set "
                          "TMPDIR to a folder on a disk, such as /var/tmp",
                          scratch_file_folder());
    file->charged += size;
    return true;
}

void scratch_file_close(struct scratch_file *file)
{
    if (file->is_open)
        close(file->fd);
    if (file->budget)
        budget_refund(file->budget, file->charged);
    *file = (struct scratch_file){0};
}
