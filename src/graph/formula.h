/* Writing formulas on the graph: operations that broadcast, and that take every dtype for which
 * they mean something, by way of those that have kernels. They fail as in graph.h. */
#ifndef TENSQ_GRAPH_FORMULA_H
#define TENSQ_GRAPH_FORMULA_H

#include "graph/graph.h"

/* A scalar of any dtype, from a value that the dtype can hold, or for floats round. */
struct node *graph_number(struct graph *g, enum dtype dtype, double value);

/* A scalar of x's dtype. */
struct node *graph_number_like(struct graph *g, const struct node *x, double value);

struct node *graph_integer(struct graph *g, int64_t value);

/* The shape has as many elements as x. */
struct node *graph_reshape(struct graph *g, struct node *x, const struct shape *shape);

/* As layout_slice. */
struct node *graph_slice(struct graph *g, struct node *x, int axis, int64_t start, int64_t length,
                         int64_t step);

struct node *graph_swap_axes(struct graph *g, struct node *x, int a, int b);
struct node *graph_move_axis(struct graph *g, struct node *x, int from, int to);

struct node *graph_broadcast(struct graph *g, struct node *x, const struct shape *shape);

/* A step of a formula, which has no events: integers wrap, and floats saturate or overflow. Complex
 * to real is an error. */
struct node *graph_cast(struct graph *g, struct node *x, enum dtype dtype);

/* The same where the program asks for the dtype: a value that it cannot hold is an event. */
struct node *graph_convert(struct graph *g, struct node *x, enum dtype dtype);

/* A float of up to 16 bits as float32; anything else as it is. */
struct node *graph_widen(struct graph *g, struct node *x);

/* The operands have one dtype. An operation that has no meaning for it is an error. */
struct node *graph_unary(struct graph *g, enum op op, struct node *x);
struct node *graph_binary(struct graph *g, enum op op, struct node *a, struct node *b);

/* A binary operation with a scalar of x's dtype on its right. */
struct node *graph_with(struct graph *g, enum op op, struct node *x, double value);

struct node *graph_select(struct graph *g, struct node *condition, struct node *a, struct node *b);

/* The same, where the events of the element that is not chosen do not count. */
struct node *graph_where(struct graph *g, struct node *condition, struct node *a, struct node *b);

/* As bool: whether each element is not zero. */
struct node *graph_truth(struct graph *g, struct node *x);

/* Folds the axes whose bits are set, leaving each with an extent of 1. Sums and products are
 * int64, uint64, float64 or complex128, and the identity over nothing; other reducers need
 * elements. Extremes keep the dtype. The deviation of complex numbers is real. */
struct node *graph_reduce(struct graph *g, enum reducer reducer, struct node *x, uint32_t axes);

/* The same for each list of a vector (see graph_core for the offsets), with the same bits as
 * for a row of those values. What an empty list gives means nothing, unless it is an identity. */
struct node *graph_reduce_lists(struct graph *g, enum reducer reducer, struct node *x,
                                struct node *offsets);

/* The sum of a vector's values in each of some bins, with the same bits as for a list of them.
 * `numbers` has the bin of each value; any other number leaves it out. */
struct node *graph_scatter(struct graph *g, struct node *x, struct node *numbers, int64_t bins);

/* The running sum or product of each list. Real floats keep their dtype, and the rest have that of
 * the reduction. */
struct node *graph_scan_lists(struct graph *g, enum reducer reducer, struct node *x,
                              struct node *offsets);

/* The same bits along an axis of a tensor that has elements. */
struct node *graph_scan_down(struct graph *g, enum reducer reducer, struct node *x, int axis);

/* Each list in stable order, or the positions in it that would give that order. */
struct node *graph_sort_lists(struct graph *g, enum core_kind kind, struct node *x,
                              struct node *offsets, bool descending);

/* Sets the error that `name` is not defined for the dtype, and returns NULL. */
struct node *graph_refuse_dtype(struct graph *g, const char *name, enum dtype dtype);

#endif
