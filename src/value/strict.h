/* What a program may not do on the way to a verdict, because the check could then pass without
 * having looked. Nothing here fails unless the context is that of a check. */
#ifndef TENSQ_VALUE_STRICT_H
#define TENSQ_VALUE_STRICT_H

#include "value/ragged.h"

/* An error for an input with no elements, or a list that has one. */
bool strict_check_operand(struct context *cx, struct value value);

/* An error if a reduction from this axis on would skip a missing value or list. */
bool strict_check_reduction(struct context *cx, const struct ragged *r, int axis);

#endif
