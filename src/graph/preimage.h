/* Taking a mask back through a view. */
#ifndef TENSQ_GRAPH_PREIMAGE_H
#define TENSQ_GRAPH_PREIMAGE_H

#include "graph/graph.h"

/* For each element of the view's input, whether the view shows it where the mask, which has the
 * view's shape, is true. If the view's axes interleave, it is true for all. Fails as in graph.h. */
struct node *graph_preimage(struct graph *g, const struct node *view, struct node *mask);

#endif
