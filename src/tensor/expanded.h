/* A view that spreads or repeats small blocks of a source, as a source itself. Any run of it comes
 * from a run of the other that is no longer, so it can be read where strides cannot express it. */
#ifndef TENSQ_TENSOR_EXPANDED_H
#define TENSQ_TENSOR_EXPANDED_H

#include "base/arena.h"
#include "tensor/layout.h"
#include "tensor/source.h"

/* The view is not empty. */
bool expanded_suits(const struct source *whole, const struct layout *view);

/* NULL with `err` set. */
struct source *expanded_source(struct arena *arena, struct source *whole, const struct layout *view,
                               struct error *err);

#endif
