/* Reading a value as a number, an axis or a subscript. A tensor that is needed as a number is
 * computed on the spot. */
#ifndef TENSQ_VALUE_READ_H
#define TENSQ_VALUE_READ_H

#include "value/value.h"

/* These three take any value. In a message `what` names it, and `wanted` the kind of number.
 * Integers beyond int64 saturate. */
bool read_number(struct context *cx, struct value value, const char *what, const char *wanted,
                 struct value *number);
bool read_integer(struct context *cx, struct value value, const char *what, int64_t *integer);
bool read_truth(struct context *cx, struct value value, const char *what, bool *truth);

/* Python's truth of any value. A tensor must have one element. */
bool read_condition(struct context *cx, struct value value, bool *truth);

/* Counts from the end if negative; an error if out of range. */
bool read_axis(struct context *cx, int64_t axis, int rank, int *result);

/* Whether a subscript is a list or has an axis. */
bool index_is_array(struct value value);

struct range {
    int64_t start, length, step;
};

/* A slice, or one position that must be in range, of an axis with that extent. */
bool index_read_slice(struct context *cx, const struct value *slice, int64_t extent,
                      struct range *range);
bool index_read_position(struct context *cx, struct value subscript, int64_t extent,
                         int64_t *position);

/* A position from either end, as in a slice: it stops at `lowest` and `highest`. */
int64_t index_clamp(int64_t position, int64_t extent, int64_t lowest, int64_t highest);

/* A tensor of integers or bools. An empty list has no dtype of its own, and becomes int64. `what`
 * names the value in a message. */
struct node *indices_of(struct context *cx, struct value value, const char *what);

#endif
