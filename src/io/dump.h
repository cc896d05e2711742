/* Writing elements as they are in memory, which is what every binary format does with them. */
#ifndef TENSQ_IO_DUMP_H
#define TENSQ_IO_DUMP_H

#include "io/format.h"
#include "io/output.h"

/* As `begin` of struct format, for a file that holds a header and one tensor. */
bool dump_begin(struct output *output, const void *header, size_t header_size, enum dtype dtype,
                const struct shape *shape, struct sink **sink, struct error *err);

/* Computes a tensor and appends its elements. */
bool dump_tensor(struct output *output, const struct result *tensor, struct producer *producer,
                 struct error *err);

/* Whether a tensor of an archive is best left out at first, and poured with the others that are. */
static inline bool dump_can_wait(const struct output *output, const struct result *tensor)
{
    return !tensor->elements && !output_is_ordered(output);
}

/* Leaves room in the output for a tensor's elements, and gives their sink, which the arena owns. */
bool dump_later(struct output *output, const struct result *tensor, struct arena *arena,
                struct pouring *pouring, struct error *err);

static inline int64_t dump_size(const struct result *tensor)
{
    return shape_count(&tensor->shape) * (int64_t)dtype_size(tensor->dtype);
}

#endif
