/* Picking the points of a tensor by their positions. Functions fail as in graph.h. */
#ifndef TENSQ_ARRAY_SELECT_PICK_H
#define TENSQ_ARRAY_SELECT_PICK_H

#include "array/context.h"

/* The result has the axes of x that are not picked, and `shape` after the first `place` of them. */
struct picking {
    struct node *positions[RANK_MAX]; /* by axis: int64 and in range, or NULL to keep the axis */
    struct shape shape;               /* that the positions broadcast to, all together */
    int place;
};

struct node *pick_points(struct context *cx, struct node *x, const struct picking *picking);

/* x with one axis replaced by those of the positions, as by np.take. */
struct node *pick_along(struct context *cx, struct node *x, int axis, struct node *positions);

#endif
