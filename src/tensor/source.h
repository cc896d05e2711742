/* A source: a flat run of elements that a program can read, from memory, a file or a pipe. */
#ifndef TENSQ_TENSOR_SOURCE_H
#define TENSQ_TENSOR_SOURCE_H

#include "base/error.h"
#include "base/loan.h"
#include "scalar/dtype.h"

/* Elements arrive as the executors want them: in the machine's byte order, bools as 0 or 1.
 * An implementation embeds this as its first member. */
struct source {
    const char *name; /* for messages and plans */
    enum dtype dtype;
    int64_t count;

    bool untyped; /* it was text that names no dtype, so its reader chose one */

    /* All the elements, aligned for their dtype. If this is set, nothing below is used. */
    const void *memory;

    /* Copies `count` elements from number `first` on. Any thread may call it at any time, but
     * for a sequential source one at a time, and never for an element before the last one read. */
    bool (*read)(struct source *source, int64_t first, int64_t count, void *buffer,
                 struct error *err);

    /* Optional. Sets `*elements` to where such a run lies, until the loan is used again; or to
     * NULL, and then the run has yet to be read. */
    bool (*lend)(struct source *source, int64_t first, int64_t count, struct loan *loan,
                 const void **elements, struct error *err);

    /* Optional, for scattered reads: all the elements as a read-only mapping, aligned for their
     * dtype, that lives as long as the source; or NULL if they cannot be had that way. */
    const void *(*map)(struct source *source);

    /* Set for a pipe. `spool` copies it, before any read, to a scratch file and clears this. */
    bool sequential;
    bool compressed;  /* it is sequential but no pipe: it may be read again, from its start */
    bool was_spooled; /* a pipe that its reader has copied already */
    bool (*spool)(struct source *source, struct error *err);

    /* Set if other sources take their elements from the same stream, so that only one of them all
     * can stream. They have this counter in common, for the runner's use. */
    int *shared_readers;

    double read_cost; /* for the runner: what it has spent on reading, as bytes copied */
};

/* As `read`, for a source of either kind. */
static inline bool source_read(struct source *source, int64_t first, int64_t count, void *buffer,
                               struct error *err)
{
    if (!source->memory)
        return source->read(source, first, count, buffer, err);
    size_t size = dtype_size(source->dtype);
    memcpy(buffer, (const char *)source->memory + (size_t)first * size, (size_t)count * size);
    return true;
}

#endif
