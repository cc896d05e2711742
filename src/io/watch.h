/* Noticing that an input file has changed during the run. */
#ifndef TENSQ_IO_WATCH_H
#define TENSQ_IO_WATCH_H

#include "io/input.h"

/* Sets the error that it has. */
static inline bool watch_fail(const struct input *input, struct error *err)
{
    return error_set(err, "%s: the file changed while it was being read", input->name);
}

/* Fails unless the file is as it was when opened. Goes by the path if `fd` is DESCRIPTOR_NONE. */
bool watch_check(const struct input *input, int fd, struct error *err);

/* As inputs_blame, for one. */
bool watch_blame(const struct input *input, struct error *err);

#endif
