/* Indexing ragged tensors. */
#ifndef TENSQ_LANG_RAGGED_SUBSCRIPT_H
#define TENSQ_LANG_RAGGED_SUBSCRIPT_H

#include "lang/list.h"

/* array[subscripts], where the array has an axis. Only the first subscript may be an array. */
bool ragged_index(struct context *cx, struct value array, const struct list *subscripts,
                  struct value *result);

#endif
