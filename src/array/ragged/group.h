/* Gathering the values that each result of a reduction is made of into one list. */
#ifndef TENSQ_ARRAY_RAGGED_GROUP_H
#define TENSQ_ARRAY_RAGGED_GROUP_H

#include "array/ragged/ragged.h"

struct grouping {
    struct context *cx;
    struct node *values;    /* those that are present */
    struct node *offsets;   /* NULL if all make one result */
    struct node *positions; /* of each along the axes; NULL if that is its position in its list */
    struct ragged result;   /* without its values or the reduced axes */
    int first_axis, axis_count;
};

/* The axes, a bit for each, must be neighbours. */
bool ragged_group(struct context *cx, struct ragged r, uint32_t axes, bool with_positions,
                  struct grouping *grouping);

/* Turns positions in the grouping's lists into positions along the axes. */
struct node *grouping_positions(const struct grouping *grouping, struct node *places);

/* Puts together a result for each list. With `needs_values`, that of an empty list is missing; and
 * if there is only that one, `is_null` is set in place of the result. */
bool grouping_end(const struct grouping *grouping, struct node *results, bool keepdims,
                  bool needs_values, struct ragged *result, bool *is_null);

#endif
