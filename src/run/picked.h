/* Picked runs of a file, read where they lie. */
#ifndef TENSQ_RUN_PICKED_H
#define TENSQ_RUN_PICKED_H

#include "base/arena.h"
#include "tensor/source.h"

/* Whether runs of this source can be read: it is a file, or not yet picked many times over. */
bool picked_can_read(const struct source *whole);

/* A source of the `width` elements from each of `count` starts on, which lie within `whole`. A pipe
 * is spooled now. The starts outlive the arena. NULL with `err` set. */
struct source *picked_source(struct arena *arena, struct source *whole, const int64_t *starts,
                             int64_t count, int64_t width, struct error *err);

/* The same for runs of any lengths: run i begins at starts[i] of `whole`, which is no pipe, and at
 * offsets[i] of the result. */
struct source *picked_stretches(struct arena *arena, struct source *whole, const int64_t *starts,
                                const int64_t *offsets, int64_t count, struct error *err);

#endif
