/* Selecting by masks, which are counted at once. Functions fail as in graph.h. */
#ifndef TENSQ_ARRAY_SELECT_MASK_H
#define TENSQ_ARRAY_SELECT_MASK_H

#include "array/context.h"

/* A vector of x's elements where the mask, which has as many, is true. */
struct node *mask_select(struct context *cx, struct node *x, struct node *mask);

/* A vector of the numbers, in C order, of the true elements. */
struct node *mask_locate(struct context *cx, struct node *mask);

/* A view. Where it shows a small part of what a mask selected, only that part will be selected. */
struct node *mask_narrow(struct context *cx, struct node *view);

#endif
