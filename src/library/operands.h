/* What the elementwise functions share: promoting their operands, and a few formulas. */
#ifndef TENSQ_LIBRARY_OPERANDS_H
#define TENSQ_LIBRARY_OPERANDS_H

#include "array/predicates.h"
#include "library/call/arguments.h"

/* What becomes of the promoted dtype. */
enum promotion {
    PROMOTE_PLAINLY,
    PROMOTE_TO_NUMBER, /* bool becomes int8, as in NumPy */
    PROMOTE_TO_INEXACT
};

/* Gives `count` arguments, from number `first` on, as tensors of one dtype. */
bool operands_promote(struct call *call, int first, int count, enum promotion promotion,
                      struct node **nodes);

/* Applies the operation in the row's `detail` to the one or two arguments. */
bool operands_apply(struct call *call, enum promotion promotion, struct value *result);

/* The `call` of a function that does that on floats. */
bool call_inexact_op(struct call *call, struct value *result);

/* a == b, or a != b, a < b or a <= b. The arguments are any values. No integer is rounded. */
struct node *formula_compare(struct context *cx, enum op op, struct value a, struct value b);

/* isclose of a call's arguments: a, b, rtol, atol and equal_nan. */
struct node *formula_is_close(struct call *call);

#endif
