/* Turning values into tensors, and promoting several to one dtype. Functions that give a node
 * fail as in graph.h. */
#ifndef TENSQ_VALUE_CONVERT_H
#define TENSQ_VALUE_CONVERT_H

#include "value/list.h"

/* As np.array: a number takes its own dtype, and a list is stacked. A ragged value is refused. */
struct node *convert_to_tensor(struct context *cx, struct value value);

/* The same, but a value with lists of unequal length or nulls becomes or stays ragged. */
bool convert_to_array(struct context *cx, struct value *value);

/* As convert_to_tensor, in a given dtype. An integer literal that the dtype cannot hold is an
 * error. */
struct node *convert_to_dtype(struct context *cx, struct value value, enum dtype dtype);

/* Leaves a number as it is, and makes anything else a tensor. */
bool convert_to_operand(struct context *cx, struct value *value);

/* Converts the values to operands, and gives the dtype that they promote to. */
bool convert_promote(struct context *cx, struct value *values, int count, enum dtype *dtype);

/* Joins tensors of one shape and dtype along a new axis, which is in range. */
struct node *convert_stack(struct context *cx, struct node **parts, size_t count, int axis);

/* Whether a list holds only numbers, in lists of equal lengths. */
bool convert_is_rectangular(const struct list *list);

/* The dtype of a function with float results: float64 for integers and bools. */
static inline enum dtype dtype_inexact(enum dtype dtype)
{
    return dtype < DTYPE_F16 ? DTYPE_F64 : dtype;
}

#endif
