/* Applying one formula to many tensors at once. It is written for a *placeholder*, and then made
 * again with one more axis in front. Each element keeps its own operations in their order, and so
 * its bits. */
#ifndef TENSQ_GRAPH_LIFT_H
#define TENSQ_GRAPH_LIFT_H

#include "graph/graph.h"

/* The formula for each row of the newest placeholder that it depends on, stacked. There are at
 * least two. Gives NULL without an error if some node has no such form. */
bool graph_lift(struct graph *g, struct node *formula, struct node **lifted);

static inline int64_t graph_lifted_rows(const struct node *placeholder)
{
    return placeholder->inputs[0]->shape->extent[0];
}

#endif
