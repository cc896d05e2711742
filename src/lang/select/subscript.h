/* Subscripts of a dense tensor. */
#ifndef TENSQ_LANG_SELECT_SUBSCRIPT_H
#define TENSQ_LANG_SELECT_SUBSCRIPT_H

#include "lang/list.h"

/* x[subscripts], as in NumPy. Fails as in graph.h. */
struct node *subscript_tensor(struct context *cx, struct node *x, const struct list *subscripts);

#endif
