/* Formulas in which 64-bit integers meet floats, or one another, without being rounded. They fail
 * as in graph.h. */
#ifndef TENSQ_GRAPH_EXACT_H
#define TENSQ_GRAPH_EXACT_H

#include "graph/formula.h"

/* Whether x may hold an integer that a float64 cannot. */
bool graph_may_round(const struct node *x);

/* x - f64(x), exactly, for 64-bit integers. */
struct node *graph_rounding_loss(struct graph *g, struct node *x);

/* a - b as float64 or complex128, for any two dtypes. It has the sign of the true difference. */
struct node *graph_difference(struct graph *g, struct node *a, struct node *b);

/* a == b, a != b, a < b or a <= b, by the true values of any two dtypes. */
struct node *graph_compare(struct graph *g, enum op op, struct node *a, struct node *b);

/* x in a dtype of 64 bits or more, as a value with no other of that dtype between it and x. */
struct node *graph_nearby(struct graph *g, struct node *x, enum dtype dtype);

#endif
