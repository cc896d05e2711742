/* Sums of products. They fail as in graph.h. */
#ifndef TENSQ_GRAPH_PRODUCT_H
#define TENSQ_GRAPH_PRODUCT_H

#include "graph/formula.h"

/* A stage adds up to three axes to those of the result. */
enum { PRODUCT_RANK_MAX = RANK_MAX - 3 };

/* Sums a * b over their last axes, which are equal. The other axes broadcast to extents above 1,
 * and there are equally many, up to PRODUCT_RANK_MAX. Both have one dtype, which is complex, or a
 * float32, float64, int64 or uint64. `dtype` is the same, or for real floats any real float. */
struct node *graph_sum_products(struct graph *g, struct node *a, struct node *b, enum dtype dtype);

#endif
