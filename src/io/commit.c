/* While a later step can still fail, a new file changes places with the old one, which can then
 * be put back. */
#include "io/commit.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static bool take_name(struct output *output, bool is_last_step, struct error *err)
{
    if (output->replaces && !is_last_step) {
        output->keeps_old =
            renameat2(AT_FDCWD, output->temporary, AT_FDCWD, output->target, RENAME_EXCHANGE) == 0;
        if (output->keeps_old)
            return true;
        /* Some file systems, NFS for one, cannot exchange; and the old file may be gone. */
        if (errno != EINVAL && errno != ENOSYS && errno != ENOENT)
            return output_fail(output, errno, err);
    }
    return rename(output->temporary, output->target) == 0 || output_fail(output, errno, err);
}

static bool give_name_back(const struct output *output)
{
    if (output->keeps_old)
        return rename(output->temporary, output->target) == 0;
    return !output->replaces && unlink(output->target) == 0;
}

/* Of the outputs before `end`. Returns false. */
static bool undo(const struct output *first, const struct output *end, struct error *err)
{
    size_t left = 0;
    for (const struct output *output = first; output != end; output = output->next)
        left += output->temporary && !give_name_back(output);
    return left > 0 && error_hint(err, "%zu of the files could not be put back, and are new", left);
}

static bool flush_folders(const struct output *first, struct error *err)
{
    const struct output *previous = NULL;
    for (const struct output *output = first; output; output = output->next) {
        if (!output->temporary || (previous && strcmp(previous->folder, output->folder) == 0))
            continue;
        previous = output;
        int fd = open(output->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        int cause = fd >= 0 && fsync(fd) == 0 ? 0 : errno;
        if (fd >= 0)
            close(fd);
        if (cause != 0 && cause != EINVAL)
            return error_set(err, "%s: cannot flush its folder: %s", output->name, strerror(cause));
    }
    return true;
}

bool commit_all(struct output *first, bool fsync, struct error *err)
{
    for (struct output *output = first; output; output = output->next)
        if (output->temporary && !take_name(output, !output->next && !fsync, err))
            return undo(first, output, err);
    if (fsync && !flush_folders(first, err))
        return undo(first, NULL, err);
    for (const struct output *output = first; output; output = output->next)
        if (output->temporary && output->keeps_old)
            unlink(output->temporary);
    return true;
}
