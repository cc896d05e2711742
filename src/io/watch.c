/* Comparing a file's status with the one that it had when it was opened. */
#include "io/watch.h"

#include <errno.h>

static bool is_same_file(const struct input *input, const struct stat *now)
{
    return now->st_dev == input->status.st_dev && now->st_ino == input->status.st_ino;
}

static bool is_unchanged(const struct input *input, const struct stat *now)
{
    const struct stat *then = &input->status;
    return is_same_file(input, now) && now->st_size == then->st_size &&
           now->st_mtim.tv_sec == then->st_mtim.tv_sec &&
           now->st_mtim.tv_nsec == then->st_mtim.tv_nsec;
}

/* By the path, if `fd` is DESCRIPTOR_NONE. */
static bool look_again(const struct input *input, int fd, struct stat *now)
{
    return (fd == DESCRIPTOR_NONE ? stat(input->request.path, now) : fstat(fd, now)) == 0;
}

bool watch_check(const struct input *input, int fd, struct error *err)
{
    struct stat now;
    if (!look_again(input, fd, &now))
        return errno == ENOENT
                   ? watch_fail(input, err)
                   : error_set(err, "%s: cannot read: %s", input->name, strerror(errno));
    /* Like a file that is still open, one that is held whole may lose its name, as to an output. */
    return is_unchanged(input, &now) ||
           (input->backing == INPUT_MEMORY && !is_same_file(input, &now)) || watch_fail(input, err);
}

bool watch_blame(const struct input *input, struct error *err)
{
    /* A file that another has replaced, an output for one, is never misread. */
    struct stat now;
    if (!input->watched || !look_again(input, input->fd, &now) || !is_same_file(input, &now) ||
        is_unchanged(input, &now))
        return false;
    watch_fail(input, err);
    return true;
}
