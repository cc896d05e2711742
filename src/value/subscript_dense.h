/* Subscripts of a dense tensor. */
#ifndef TENSQ_VALUE_SUBSCRIPT_DENSE_H
#define TENSQ_VALUE_SUBSCRIPT_DENSE_H

#include "value/list.h"

/* x[subscripts], as in NumPy. Fails as in graph.h. */
struct node *subscript_tensor(struct context *cx, struct node *x, const struct list *subscripts);

#endif
