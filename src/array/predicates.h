/* Tests of each element that hold for every dtype. They fail as in graph.h. */
#ifndef TENSQ_ARRAY_PREDICATES_H
#define TENSQ_ARRAY_PREDICATES_H

#include "graph/formula.h"

struct node *formula_not(struct graph *g, struct node *truth);
struct node *formula_is_nan(struct graph *g, struct node *x);
struct node *formula_is_finite(struct graph *g, struct node *x);

#endif
