/* Ragged tensors and missing values: a `struct nesting` whose arrays are nodes. Functions change
 * the caller's copy, which after a failure means nothing. */
#ifndef TENSQ_ARRAY_RAGGED_RAGGED_H
#define TENSQ_ARRAY_RAGGED_RAGGED_H

#include "array/vector.h"
#include "tensor/nesting.h"

/* As struct nesting_axis. */
struct level {
    int64_t count, length;
    struct node *offsets, *present;
};

struct ragged {
    int rank;
    struct level levels[RANK_MAX];
    struct node *values; /* a vector */
};

static inline int64_t level_list_length(const struct level *level, int64_t list)
{
    const int64_t *offsets = level->offsets ? offsets_array(level->offsets) : NULL;
    return offsets ? offsets[list + 1] - offsets[list] : level->length;
}

static inline struct level *ragged_last(struct ragged *r)
{
    return &r->levels[r->rank - 1];
}

/* The number of lists on an axis. */
static inline int64_t ragged_lists(const struct ragged *r, int axis)
{
    return axis == 0 ? 1 : r->levels[axis - 1].count;
}

/* False if an axis varies. */
bool ragged_shape(const struct ragged *r, struct shape *shape);

/* Gives a dense tensor if no axis varies and nothing is missing, and else refuses. */
struct node *ragged_as_tensor(struct context *cx, const struct ragged *r);

/* Computes now the number of a missing entry on this axis or a later one, or -1. */
bool ragged_find_missing(struct context *cx, const struct ragged *r, int axis, int64_t *missing);

/* The offsets of an axis, made if it has none. */
struct node *ragged_offsets(struct context *cx, struct ragged *r, int axis);

/* Keeps the entries of an axis where the mask is true. */
bool ragged_keep(struct context *cx, struct ragged *r, int axis, struct node *mask);

/* Makes entries of an axis missing where `present`, which may be NULL, is false. */
bool ragged_hide(struct context *cx, struct ragged *r, int axis, struct node *present);

/* Replaces the entries of an axis by those that are picked, in lists with these offsets and that
 * length. With `may_miss`, a pick of -1 is a missing entry. */
bool ragged_take(struct context *cx, struct ragged *r, int axis, struct node *picks,
                 struct node *offsets, int64_t length, bool may_miss);

/* Keeps a range of axis 0, without copying values. */
bool ragged_slice_rows(struct context *cx, struct ragged *r, int64_t first, int64_t count);

/* Makes r its own row `index`, which is in range. */
bool ragged_enter_row(struct context *cx, struct ragged *r, int64_t index);

/* Puts each entry of the axis before into a list of its own, or for axis 0 all into one. */
bool ragged_insert_axis(struct context *cx, struct ragged *r, int axis);

/* Groups the rows into lists, which become the new rows. */
bool ragged_group_rows(struct context *cx, struct ragged *r, struct node *offsets);

/* Joins the lists of an axis, which is not 0, within each list of the axis before. */
bool ragged_flatten(struct context *cx, struct ragged *r, int axis);

#endif
