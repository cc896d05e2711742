/* What sorts and scans share: the lists along one axis of a dense or ragged tensor. */
#ifndef TENSQ_LIBRARY_AXIS_LISTS_H
#define TENSQ_LIBRARY_AXIS_LISTS_H

#include "graph/order.h"
#include "library/folding.h"

/* A dense tensor has its axis exchanged with the last. */
struct axis_lists {
    struct ragged r;
    struct node *offsets;
    int axis;
};

/* Exchanges an axis with the last. NULL as in graph.h. */
struct node *swap_with_last(struct graph *g, struct node *x, int axis);

/* From argument 0, and the axis in argument 1; for None the tensor is flattened. */
bool axis_lists_begin(struct call *call, struct axis_lists *lists);

/* Makes the result from `lists->r`, with the axis back in its place. */
bool axis_lists_end(struct call *call, const struct axis_lists *lists, struct value *result);

#endif
