/* An input that is a pipe, for input.c: its bytes come once, in order, and may have been promised.
 */
#ifndef TENSQ_IO_PIPE_H
#define TENSQ_IO_PIPE_H

#include "io/input.h"

/* What makes the bytes of a pipe that is none of the system's. An implementation embeds this as its
 * first member. */
struct unpacking {
    /* Gives `size` bytes, or fewer at the end. */
    bool (*take)(struct unpacking *unpacking, void *bytes, size_t size, size_t *got,
                 struct error *err);
};

/* Asks for a larger buffer, so that the writer waits less. */
void pipe_widen(const struct input *input);

/* Adds to `held` until that has `size` bytes, or the pipe ends. */
bool pipe_hold(struct input *input, size_t size, struct error *err);

/* As input_read_some and input_read. */
bool pipe_read_some(struct input *input, int64_t offset, void *bytes, size_t size, size_t *got,
                    struct error *err);
bool pipe_read(struct input *input, int64_t offset, void *bytes, size_t size, struct error *err);

/* Writes what is held, and all the rest, to its `copy`. Fails if it breaks its promise, or
 * if it is text or unpacked, has no promise, and is far too long. */
bool pipe_copy(struct input *input, struct error *err);

/* If it has a promise, reads to its end, and fails if that is broken. Of a compressed file
 * whose header alone was wanted, no more is read. */
bool pipe_verify(struct input *input, struct error *err);

#endif
