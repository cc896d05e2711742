/* A medium: the bytes in which a reader finds elements, those of an input or of one member of it.
 */
#ifndef TENSQ_IO_MEDIUM_H
#define TENSQ_IO_MEDIUM_H

#include "io/input.h"

/* A member that has to be checked or unpacked. An implementation embeds this as its first member.
 */
struct member {
    int64_t size;

    /* As input_peek, which only a member with a header needs, and input_read. Any thread may read
     * anywhere. */
    bool (*peek)(struct member *member, int64_t offset, void *bytes, size_t size, size_t *got,
                 struct error *err);
    bool (*read)(struct member *member, int64_t offset, void *bytes, size_t size,
                 struct error *err);

    /* Set if going back is expensive until this has been called. Any thread may call it, again too.
     */
    bool (*unpack)(struct member *member, struct error *err);

    /* If any of it has been read, checks all of it. For those in their input's `members`. */
    bool (*verify)(struct member *member, struct error *err);
    struct member *next; /* of its input */

    /* Set if its bytes lie in the input as they are, from `start` on. Takes a run of them that has
     * been had from there, as `read` would. */
    bool (*admit)(struct member *member, int64_t offset, const void *bytes, size_t size,
                  struct error *err);
    int64_t start;
};

struct medium {
    const char *name; /* for messages and plans */
    struct input *input;
    struct member *member; /* NULL for the input's own bytes */
    int *shared_readers;   /* as in struct source, if several tensors lie in the medium */
};

/* INT64_MAX for a pipe whose end has not been seen. */
static inline int64_t medium_size(const struct medium *medium)
{
    if (medium->member)
        return medium->member->size;
    return medium->input->backing == INPUT_PIPE ? INT64_MAX : medium->input->size;
}

static inline bool medium_peek(const struct medium *medium, int64_t offset, void *bytes,
                               size_t size, size_t *got, struct error *err)
{
    return medium->member ? medium->member->peek(medium->member, offset, bytes, size, got, err)
                          : input_peek(medium->input, offset, bytes, size, got, err);
}

static inline bool medium_read(const struct medium *medium, int64_t offset, void *bytes,
                               size_t size, struct error *err)
{
    return medium->member ? medium->member->read(medium->member, offset, bytes, size, err)
                          : input_read(medium->input, offset, bytes, size, err);
}

#endif
