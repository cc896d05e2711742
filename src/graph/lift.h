/* Applying one formula to many tensors at once. It is written for a *placeholder*, and then made
 * again with one more axis in front. Each element keeps its own operations in their order, and so
 * its bits. */
#ifndef TENSQ_GRAPH_LIFT_H
#define TENSQ_GRAPH_LIFT_H

#include "graph/graph.h"

/* The formula for each row of `rows`, stacked. There are at least two, and they have the dtype and
 * shape of the placeholder, which is the newest that the formula depends on. Gives NULL without an
 * error if some node has no such form. */
bool graph_lift(struct graph *g, struct node *formula, struct node *rows, struct node **lifted);

#endif
