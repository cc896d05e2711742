/* Subscripts and attributes. */
#ifndef TENSQ_LANG_INDEX_H
#define TENSQ_LANG_INDEX_H

#include "value/list.h"

/* base[subscripts]. `is_tuple` tells x[i,] from x[i]. */
bool index_value(struct context *cx, struct value base, const struct list *subscripts,
                 bool is_tuple, struct value *result);

/* base.name */
bool index_attribute(struct context *cx, struct value base, const char *name, struct value *result);

#endif
