/* Ragged tensors as values. */
#ifndef TENSQ_VALUE_RAGGED_H
#define TENSQ_VALUE_RAGGED_H

#include "array/ragged/ragged.h"
#include "value/value.h"

/* From a ragged value, or a tensor that has an axis. */
bool ragged_of(struct context *cx, struct value array, struct ragged *r);

bool ragged_of_data(struct context *cx, const struct data *data, struct value *value);

/* The value is a dense tensor if no axis varies and nothing can be missing. */
bool ragged_value(struct context *cx, const struct ragged *r, struct value *value);

/* Entry `index` of axis 0, which is in range; null if it is missing. */
bool ragged_row(struct context *cx, struct ragged r, int64_t index, struct value *row);

#endif
