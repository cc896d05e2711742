/* Reading a call's arguments as what a function needs. `index` numbers the parameter. A tensor
 * that is needed as a number is computed on the spot. */
#ifndef TENSQ_LIBRARY_CALL_ARGUMENTS_H
#define TENSQ_LIBRARY_CALL_ARGUMENTS_H

#include "library/call/entry.h"
#include "library/call/function.h"
#include "value/convert.h"
#include "value/ragged.h"
#include "value/read.h"

static inline bool argument_is_none(const struct call *call, int index)
{
    return call->arguments[index].kind == VALUE_NONE;
}

/* NULL with the error set. */
struct node *argument_tensor(struct call *call, int index);

/* Any array that has an axis. */
bool argument_ragged(struct call *call, int index, struct ragged *r);

/* Whether the argument is ragged, or a list that would become so. */
bool argument_is_ragged(const struct call *call, int index);

bool argument_integer(struct call *call, int index, int64_t *integer);
bool argument_flag(struct call *call, int index, bool *flag);

/* A weak number that is not complex. */
bool argument_real(struct call *call, int index, struct value *number);

/* Leaves `dtype` as it is for None. */
bool argument_dtype(struct call *call, int index, enum dtype *dtype);

/* One integer, or a list or vector of them, in the arena. */
bool argument_integers(struct call *call, int index, int64_t **integers, size_t *count);

/* The same, as extents that are not yet checked. */
bool argument_extents(struct call *call, int index, struct shape *shape);

/* A shape without negative extents. */
bool argument_shape(struct call *call, int index, struct shape *shape);

bool argument_axis(struct call *call, int index, int rank, int *axis);

/* The first argument and an axis of it; for None, its elements as a vector and 0. */
bool argument_along(struct call *call, int index, struct node **x, int *axis);

/* The number of a string among `words`, which are separated by spaces. */
bool argument_choice(struct call *call, int index, const char *words, int *choice);

/* Distinct axes, in the order given; None is all of them. */
struct axes {
    int count;
    int numbers[RANK_MAX];
    uint32_t mask;
};

bool argument_axes(struct call *call, int index, int rank, struct axes *axes);

#endif
