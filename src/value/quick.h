/* Short cuts for long loops (see value/loop.h): small tensors that are made straight from elements
 * in memory, with no formula. Where one does not apply it gives NULL or false, and nothing is
 * wrong. */
#ifndef TENSQ_VALUE_QUICK_H
#define TENSQ_VALUE_QUICK_H

#include "scalar/ops.h"
#include "value/value.h"

/* A copy of what integers on the first `axes` axes pick. `number` counts the points of those. */
struct node *quick_pick(struct context *cx, struct node *x, int64_t number, int axes);

/* The elements of a small tensor that has them in memory, or is a scalar constant. */
const void *quick_elements(const struct node *x);

/* An operation on one or two operands that need no cast and no broadcast but of a scalar, and on
 * weak numbers anywhere. For one operand `b` is `a`. `is_inexact` if integers would become floats
 * for it. */
bool quick_apply(struct context *cx, enum op op, bool is_inexact, const struct value *a,
                 const struct value *b, struct value *result);

/* An operator on two plain numbers, whose result replaces `a`. It changes only the fields that it
 * has to: copying a value that has just been written in parts stalls the processor. */
bool quick_numbers(enum op op, bool swaps, struct value *a, const struct value *b);

#endif
