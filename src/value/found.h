/* What a reader found, as a value. */
#ifndef TENSQ_VALUE_FOUND_H
#define TENSQ_VALUE_FOUND_H

#include "value/value.h"

bool value_from_data(struct context *cx, const struct data *data, struct value *value);

#endif
