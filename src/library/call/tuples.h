/* The operators that have Python's meaning on tuples and shapes, and with `is_python` on all lists.
 */
#ifndef TENSQ_LIBRARY_CALL_TUPLES_H
#define TENSQ_LIBRARY_CALL_TUPLES_H

#include "value/value.h"

/* `function` is the one that the operator stands for. Leaves `done` false if the operator is
 * elementwise on these operands. */
bool tuples_operate(struct context *cx, const char *function, bool is_python, struct value a,
                    struct value b, struct value *result, bool *done);

#endif
