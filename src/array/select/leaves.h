/* Selecting from the operands of an elementwise formula, in place of its result, so that only what
 * is selected gets read and computed. The *leaves* of a formula are the operands that are not
 * elementwise themselves, viewed in its shape. Functions that give a node fail as in graph.h. */
#ifndef TENSQ_ARRAY_SELECT_LEAVES_H
#define TENSQ_ARRAY_SELECT_LEAVES_H

#include "array/context.h"

/* A selection is worth moving to the leaves if it keeps at most one element in this many. */
enum { LEAVES_SPARSE = 16 };

/* Whether x is larger than a task, so that work on all of it is worth sparing. */
bool leaves_are_large(const struct context *cx, const struct node *x);

typedef struct node *leaf_selector(struct context *cx, struct node *leaf, const void *selection);

/* x's formula on the selected leaves. A long formula counts as one leaf. */
struct node *leaves_select(struct context *cx, struct node *x, leaf_selector *select,
                           const void *selection);

/* Whether x's formula is short, and the test holds for what one of its leaves views. */
bool leaves_include(struct node *x, bool (*test)(const struct node *leaf));

#endif
