/* Sorting and selecting from lists of any length, as in graph/order.h. If one is too long for the
 * memory, much of the work is done now, by way of scratch files. */
#ifndef TENSQ_ARRAY_SORT_H
#define TENSQ_ARRAY_SORT_H

#include "array/vector.h"

/* Each list in stable order, or the positions in it that would give that order. */
struct node *sort_lists_of(struct context *cx, enum core_kind kind, struct node *x,
                           struct node *offsets, bool descending);

/* The same for a vector, in rising order. */
struct node *sort_vector(struct context *cx, enum core_kind kind, struct node *x);

/* As graph_select_from_lists. The ranks are in memory. */
struct node *sort_select(struct context *cx, struct node *x, struct node *offsets,
                         struct node *ranks);

#endif
