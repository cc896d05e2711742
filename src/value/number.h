/* Weak numbers: their dtypes, their bytes, and exact arithmetic on the integers among them. */
#ifndef TENSQ_VALUE_NUMBER_H
#define TENSQ_VALUE_NUMBER_H

#include "value/value.h"

/* An integer, for messages. */
struct integer_text {
    char text[sizeof "-170141183460469231731687303715884105728"];
};

struct integer_text integer_text(wide_int integer);

wide_int integer_lowest(enum dtype dtype);
wide_int integer_highest(enum dtype dtype);

/* The dtype that a number has alone. */
enum dtype number_dtype(struct value number);

double number_real(struct value number);

/* Whether the dtype is of the number's kind or a higher one, and for an integer can hold it. */
bool number_fits(struct value number, enum dtype dtype);

/* Whether it fits, and there an integer stays exact and a float finite. */
bool number_keeps_value(struct value number, enum dtype dtype);

/* Writes one element. A number that does not fit is an error, and one that overflows a float dtype
 * an event. */
bool number_encode(struct context *cx, struct value number, enum dtype dtype, void *element);

struct value number_decode(enum dtype dtype, const void *element);

/* A scalar of the dtype, or NULL as in graph.h. */
struct node *number_node(struct context *cx, struct value number, enum dtype dtype);

/* Computes a tensor of one element now. */
bool number_force(struct context *cx, struct node *node, struct value *number);

/* The same for a formula of weak numbers, which is not worth a plan. */
bool number_force_weak(struct context *cx, struct node *node, struct value *number);

/* Applies an operation to integers or bools as Python would; a unary one ignores `b`. Sets `done`
 * to false if it has no such meaning. Overflow beyond 128 bits is an error. */
bool number_calculate(struct context *cx, enum op op, wide_int a, wide_int b, struct value *result,
                      bool *done);

/* The same, but false wherever that would be an error or an event too. */
bool number_try_exactly(enum op op, wide_int a, wide_int b, wide_int *result);

/* An error for an integer that neither int64 nor uint64 holds. */
bool number_check_width(struct context *cx, struct value number);

#endif
