/* An array that is stored as a grid of *chunks*, each encoded apart, as a member whose bytes are in
 * C order. The threads that read it decode the chunks that they need, and share them. */
#ifndef TENSQ_IO_CHUNKS_CHUNKS_H
#define TENSQ_IO_CHUNKS_CHUNKS_H

#include "base/table.h"
#include "io/medium.h"
#include "tensor/layout.h"

/* An implementation embeds this as its first member, sets the second group, and calls chunks_open.
 */
struct chunks {
    struct member member;

    const char *name;
    struct input *input;
    struct shape shape, chunk;
    int64_t element_size;

    /* Decodes the chunk at that place in the grid, whole and in C order, into `size` bytes. What
     * lies beyond the array does not matter. Any thread may call it at any time. */
    bool (*fetch)(struct chunks *chunks, const int64_t *index, char *bytes, struct error *err);

    int64_t size, count; /* of a chunk, in bytes, and of chunks */

    /* The two shapes with the fewest axes, the last of which counts bytes. */
    struct layout array_bytes, chunk_bytes;

    atomic_bool is_streamed; /* a chunk has been read to its last byte */
};

/* Checks the shapes. The input is no pipe. */
bool chunks_open(struct chunks *chunks, struct medium *medium, struct error *err);

/* For `fetch`: a chunk that is absent. NULL stands for zeros. */
void chunks_fill(const struct chunks *chunks, const void *element, char *bytes);

/* For an array that has no chunks of its own: runs of about a megabyte. */
struct shape chunks_slab(const struct shape *shape, int64_t element_size);

#endif
