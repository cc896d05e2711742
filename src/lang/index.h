/* Subscripts and attributes. */
#ifndef TENSQ_LANG_INDEX_H
#define TENSQ_LANG_INDEX_H

#include "lang/list.h"

/* base[subscripts]. `is_tuple` tells x[i,] from x[i]. */
bool index_value(struct context *cx, struct value base, const struct list *subscripts,
                 bool is_tuple, struct value *result);

/* base.name */
bool index_attribute(struct context *cx, struct value base, const char *name, struct value *result);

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

#endif
