/* What sorts and scans share: the lists along one axis of a dense or ragged tensor. */
#ifndef TENSQ_LANG_LIBRARY_LANES_H
#define TENSQ_LANG_LIBRARY_LANES_H

#include "graph/order.h"
#include "lang/library/folding.h"

/* A dense tensor has its axis exchanged with the last. */
struct lanes {
    struct ragged r;
    struct node *offsets;
    int axis;
};

/* Exchanges an axis with the last. NULL as in graph.h. */
struct node *lanes_swap(struct graph *g, struct node *x, int axis);

/* From argument 0, and the axis in argument 1; for None the tensor is flattened. */
bool lanes_begin(struct call *call, struct lanes *lanes);

/* Makes the result from `lanes->r`, with the axis back in its place. */
bool lanes_end(struct call *call, const struct lanes *lanes, struct value *result);

#endif
