/* Item assignment to a dense tensor. Each function gives `x` its new node and alias. */
#ifndef TENSQ_VALUE_UPDATE_H
#define TENSQ_VALUE_UPDATE_H

#include "value/list.h"

/* x[subscripts] = given, by NumPy's rules. The caller holds all three. */
bool update_tensor(struct context *cx, struct value *x, const struct list *subscripts,
                   struct value given);

/* The end of `x += y` and its kin, where `outcome` is x + y. That must have x's shape, and a dtype
 * of no higher kind. */
bool update_whole(struct context *cx, struct value *x, struct value outcome);

#endif
