/* Treating the pieces of a tensor together, so that their number costs nothing. Functions that give
 * a node fail as in graph.h. */
#ifndef TENSQ_LANG_PIECES_H
#define TENSQ_LANG_PIECES_H

#include "lang/list.h"

static inline bool pieces_follow_rule(const struct list *list)
{
    return !list->items && !list->pieces.bounds;
}

/* Whether a list has pieces, of one shape, that together are their base with one more axis. */
bool pieces_are_regular(const struct list *list);

/* Regular pieces along a new axis. */
struct node *pieces_stack(struct graph *g, const struct list *list, int axis);

/* Regular pieces along an axis that they have. */
struct node *pieces_concat(struct graph *g, const struct list *list, int axis);

/* Whether a list has pieces that, joined along this axis, are their base again. */
bool pieces_make_base(const struct list *list, int axis);

/* A range of a list that has at least one item, and pieces that follow a rule. */
bool pieces_slice(struct context *cx, const struct list *list, int64_t first, int64_t count,
                  struct value *value);

/* What a comprehension makes of one item. */
typedef bool piece_function(void *context, struct value piece, struct value *result);

/* The list of the function's results, from one call for each length of piece. `done` is false, and
 * nothing is wrong, unless the list has many pieces, and the results are tensors whose formulas do
 * not depend on the elements. */
bool pieces_map(struct context *cx, const struct list *list, piece_function *function,
                void *context, struct value *result, bool *done);

/* For pieces that will be computed one at a time: computes their base now, if each would otherwise
 * repeat much of that work. */
bool pieces_keep_base(struct context *cx, const struct list *list);

/* The same, where all of them will be. Narrow columns become the rows of a copy. */
bool pieces_prepare(struct context *cx, struct value *value);

#endif
