/* Indexing ragged tensors. */
#ifndef TENSQ_VALUE_SUBSCRIPT_RAGGED_H
#define TENSQ_VALUE_SUBSCRIPT_RAGGED_H

#include "value/list.h"

/* array[subscripts], where the array has an axis. Only the first subscript may be an array. */
bool ragged_index(struct context *cx, struct value array, const struct list *subscripts,
                  struct value *result);

/* Whether array[subscripts] is for ragged_index, and not for subscript_tensor. */
bool ragged_is_indexed(struct value array, const struct list *subscripts);

#endif
