/* Reading subscripts and attributes. */
#ifndef TENSQ_LANG_INDEX_H
#define TENSQ_LANG_INDEX_H

#include "lang/machine.h"

struct subscripts {
    struct value *items;
    int64_t count;
    bool is_tuple; /* it tells x[i,] from x[i] */
};

/* Where the one subscript is a tuple, takes its items as the subscripts. */
struct subscripts subscripts_flatten(struct subscripts subscripts);

/* Whether they pick an item or a slice of a list, and not elements of the tensor that it makes. */
bool subscripts_suit_list(const struct subscripts *subscripts);

/* base[subscripts] */
bool index_value(struct machine *m, struct value base, const struct subscripts *subscripts,
                 struct value *result);

/* base.name */
bool index_attribute(struct machine *m, struct value base, const char *name, struct value *result);

/* A string, or in the calculator the digits of an integer. */
bool index_read_key(struct machine *m, struct value value, const char **key);

#endif
