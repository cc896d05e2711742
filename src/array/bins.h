/* Values by bin. `numbers` has the bin of each value of a vector, and any other number leaves the
 * value out. Functions fail as in graph.h. */
#ifndef TENSQ_ARRAY_BINS_H
#define TENSQ_ARRAY_BINS_H

#include "array/vector.h"

/* Of the lists that the bins would make. They are counted now. */
struct node *bins_offsets(struct context *cx, struct node *numbers, int64_t bins);

/* Those lists, each with its values in their order. */
struct node *bins_partition(struct graph *g, struct node *x, struct node *numbers,
                            struct node *offsets);

/* Their sums, in 64 bits. */
struct node *bins_sum(struct context *cx, struct node *x, struct node *numbers, int64_t bins);

#endif
