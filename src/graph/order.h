/* Formulas that select from lists, and that search among sorted values. They fail as in graph.h,
 * and lists are as for graph_core. */
#ifndef TENSQ_GRAPH_ORDER_H
#define TENSQ_GRAPH_ORDER_H

#include "graph/formula.h"

/* x itself, but an error if its dtype has no order. */
struct node *graph_ordered(struct graph *g, struct node *x);

/* The positions in each list of its k largest or smallest values, in stable order. k is at least 1,
 * and no list is shorter. */
struct node *graph_top_of_lists(struct graph *g, struct node *x, struct node *offsets, int64_t k,
                                bool largest);

/* The values at these ranks, which rise, in each of some lists of one length. A zero comes back as
 * +0, and a NaN as the usual one. */
struct node *graph_select_from_lists(struct graph *g, struct node *x, struct node *offsets,
                                     struct node *ranks);

/* An answer for each element of x, in its shape. `sorted` is a vector of the same dtype. */
struct node *graph_search(struct graph *g, struct node *sorted, struct node *x,
                          enum search_answer answer);

/* How many elements of x are in each bin. `edges` is a vector as in scalar/bins.h, or an empty one
 * of int64 if x has the numbers of the bins. */
struct node *graph_count(struct graph *g, struct node *x, struct node *edges, int64_t bins);

#endif
