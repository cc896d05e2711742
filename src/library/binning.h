/* Adding up weights by bins. */
#ifndef TENSQ_LIBRARY_BINNING_H
#define TENSQ_LIBRARY_BINNING_H

#include "value/value.h"

/* The sum of the weights in each bin, with the bits of a sum of just those in their order.
 * `numbers` are the bins of the weights, or `bins` for one in none. Fails as in graph.h. */
struct node *binning_sum(struct context *cx, struct node *weights, struct node *numbers,
                         int64_t bins);

#endif
