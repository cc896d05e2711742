/* Subscripts and attributes. */
#ifndef TENSQ_LANG_INDEX_H
#define TENSQ_LANG_INDEX_H

#include "lang/list.h"

/* base[subscripts]. `is_tuple` tells x[i,] from x[i]. */
bool index_value(struct context *cx, struct value base, const struct list *subscripts,
                 bool is_tuple, struct value *result);

/* base.name */
bool index_attribute(struct context *cx, struct value base, const char *name, struct value *result);

/* A position from either end, as in a slice: it stops at `lowest` and `highest`. */
int64_t index_clamp(int64_t position, int64_t extent, int64_t lowest, int64_t highest);

#endif
