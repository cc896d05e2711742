/* Treating the pieces of a tensor together, so that their number costs nothing. Functions that give
 * a node fail as in graph.h. */
#ifndef TENSQ_VALUE_PIECES_H
#define TENSQ_VALUE_PIECES_H

#include "value/list.h"

/* From this number on, it pays to treat them together. */
enum { PIECES_MANY = 16 };

/* Consecutive pieces of one length. A rule gives at most two such series. */
struct series {
    int64_t first, count;
};

static inline struct list pieces_of_rows(struct node *x)
{
    return (struct list){x->shape->extent[0], .pieces = {x, .drops_axis = true, .length = 1}};
}

static inline bool pieces_follow_rule(const struct list *list)
{
    return !list->items && !list->pieces.bounds;
}

/* Whether a list has pieces, of one shape, that together are their base with one more axis. */
bool pieces_are_regular(const struct list *list);

/* A series along a new axis, for which the rank has room. */
struct node *pieces_stack_series(struct graph *g, const struct pieces *pieces, struct series series,
                                 int axis);

/* Regular pieces along a new axis. */
struct node *pieces_stack(struct graph *g, const struct list *list, int axis);

/* Regular pieces along an axis that they have. */
struct node *pieces_concat(struct graph *g, const struct list *list, int axis);

/* Whether a list has pieces that, joined along this axis, are their base again. */
bool pieces_make_base(const struct list *list, int axis);

/* A range of a list that has at least one item, and pieces that follow a rule. */
bool pieces_slice(struct context *cx, const struct list *list, int64_t first, int64_t count,
                  struct value *value);

/* For pieces that will all be computed, one at a time. Narrow columns become the rows of a copy. */
bool pieces_prepare(struct context *cx, struct value *value);

#endif
