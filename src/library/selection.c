/* Functions that take elements by their indices, or give the indices of elements. */
#include <inttypes.h>
#include <stdio.h>

#include "array/select/indices.h"
#include "array/select/mask.h"
#include "array/select/pick.h"
#include "library/call/arguments.h"
#include "value/number.h"

enum take_mode { TAKE_RAISE, TAKE_WRAP, TAKE_CLIP };

static struct node *wrap_indices(struct graph *g, struct node *indices, int64_t extent)
{
    enum dtype wide = indices->dtype == DTYPE_U64 ? DTYPE_U64 : DTYPE_I64;
    struct node *rest = graph_binary(g, OP_REMAINDER, graph_cast(g, indices, wide),
                                     graph_cast(g, graph_integer(g, extent), wide));
    return graph_cast(g, rest, DTYPE_I64);
}

static bool call_take(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *x, *indices;
    int axis, mode;
    if (!argument_along(call, 2, &x, &axis) ||
        !(indices = indices_of(call->cx, call->arguments[1], "indices")) ||
        !argument_choice(call, 3, "raise wrap clip", &mode))
        return false;
    int64_t extent = x->shape->extent[axis];
    if (mode == TAKE_RAISE || extent == 0)
        indices = indices_resolve(call->cx, indices, axis, extent);
    else if (mode == TAKE_WRAP)
        indices = wrap_indices(g, indices, extent);
    else
        indices =
            graph_binary(g, OP_MINIMUM, graph_with(g, OP_MAXIMUM, indices_widen(g, indices), 0),
                         graph_integer(g, extent - 1));
    return value_tensor(pick_along(call->cx, x, axis, indices), result);
}

/* The positions on one axis, with an extent of 1 on the others. */
static struct node *positions_on(struct graph *g, const struct shape *shape, int axis)
{
    struct shape line = *shape;
    for (int other = 0; other < line.rank; other++)
        line.extent[other] = other == axis ? line.extent[other] : 1;
    return graph_iota(g, &line);
}

static bool call_take_along_axis(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    struct node *x, *indices;
    int axis;
    if (!argument_along(call, 2, &x, &axis) ||
        !(indices = indices_of(cx, call->arguments[1], "indices")))
        return false;
    if (indices->dtype == DTYPE_BOOL)
        return error_set(cx->err, "indices must be integers, not bool");
    struct picking picking = {.shape = *x->shape};
    picking.shape.extent[axis] = 1;
    if (indices->shape->rank != x->shape->rank ||
        !shape_broadcast(&picking.shape, indices->shape, &picking.shape)) {
        error_set(cx->err, "cannot take indices of shape %s along axis %d of shape %s",
                  shape_text(indices->shape).text, axis, shape_text(x->shape).text);
        return error_hint(cx->err, "they need one rank, and must broadcast on the other axes; "
                                   "argmax(x, axis, keepdims=true) keeps the rank");
    }
    for (int i = 0; i < x->shape->rank; i++)
        if (!(picking.positions[i] =
                  i == axis ? indices_resolve(cx, indices, axis, x->shape->extent[axis])
                            : positions_on(call->g, x->shape, i)))
            return false;
    return value_tensor(pick_points(cx, x, &picking), result);
}

static bool call_nonzero(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *x = argument_tensor(call, 0);
    if (x && x->shape->rank == 0) {
        error_set(call->cx->err, "nonzero needs an axis, and a scalar has none");
        return error_hint(call->cx->err, "write nonzero(x[None])");
    }
    struct node *numbers = x ? mask_locate(call->cx, graph_truth(g, x)) : NULL;
    if (!numbers)
        return false;
    struct node *positions[RANK_MAX];
    for (int axis = 0; axis < x->shape->rank; axis++) {
        int64_t stride = shape_count_between(x->shape, axis + 1, x->shape->rank);
        positions[axis] = stride == 1
                              ? numbers
                              : graph_binary(g, OP_FLOOR_DIVIDE, numbers, graph_integer(g, stride));
        if (axis > 0)
            positions[axis] = graph_binary(g, OP_REMAINDER, positions[axis],
                                           graph_integer(g, x->shape->extent[axis]));
    }
    return list_of_results(call->cx, positions, (size_t)x->shape->rank, result);
}

/* One formula for all columns, so that a slice of the rows reaches the mask. */
static bool call_argwhere(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *x = argument_tensor(call, 0);
    struct node *numbers = x ? mask_locate(call->cx, graph_truth(g, x)) : NULL;
    struct layout *layout =
        numbers ? arena_alloc(call->cx->arena, 1, sizeof *layout, call->cx->err) : NULL;
    if (!layout)
        return false;
    *layout = layout_contiguous(x->shape);
    int rank = x->shape->rank;
    struct node *points = graph_reshape(g, numbers, &(struct shape){2, {numbers->count, 1}});
    if (rank != 1) {
        struct node *strides = vector_in_memory(g, DTYPE_I64, rank, layout->access.stride);
        points = graph_binary(g, OP_REMAINDER, graph_binary(g, OP_FLOOR_DIVIDE, points, strides),
                              vector_in_memory(g, DTYPE_I64, rank, layout->shape.extent));
    }
    return value_tensor(points, result);
}

static bool call_one_hot(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    struct graph *g = call->g;
    struct node *x = indices_of(cx, call->arguments[0], "the classes");
    int64_t classes;
    if (!x || !argument_integer(call, 1, &classes) || !check_rank(cx, x->shape->rank + 1))
        return false;
    if (classes < 0)
        return error_set(cx->err, "n must not be negative, and is %" PRId64, classes);
    char why[sizeof "for one_hot with n = " + sizeof(struct integer_text)];
    snprintf(why, sizeof why, "for one_hot with n = %" PRId64, classes);
    if (!indices_check(cx, x, (struct extremes){0, classes - 1}, "the value", why,
                       &(struct extremes){0}))
        return false;
    struct shape column = *x->shape;
    column.extent[column.rank++] = 1;
    struct node *hot =
        graph_binary(g, OP_EQUAL, graph_reshape(g, graph_cast(g, x, DTYPE_I64), &column),
                     vector_iota(g, classes));
    return value_tensor(graph_cast(g, hot, DTYPE_I64), result);
}

static const struct function rows[] = {
    {"take", "x, indices, axis=None, *, mode='raise'", call_take, 0,
     "The entries at these indices of an axis, or of x as a vector. An index out of range is an "
     "error, unless the mode is 'wrap' or 'clip'.",
     "take([[1, 2], [3, 4]], [1, 1, 0], axis=1)", "[[2,2,1],[4,4,3]]"},
    {"take_along_axis", "x, indices, axis=-1", call_take_along_axis, 0,
     "From each line along the axis, the entries at its own indices, such as `argsort` gives.",
     "take_along_axis([[5, 6], [7, 8]], [[1], [0]], 1)", "[[6],[7]]"},
    {"nonzero", "x", call_nonzero, 0, "Where x is not zero: one vector of indices for each axis.",
     "nonzero([[0, 3], [4, 0]])", "[[0,1],[1,0]]"},
    {"argwhere", "x", call_argwhere, 0, "Where x is not zero: one row of indices for each element.",
     "argwhere([[0, 3, 5], [4, 0, 0]])", "[[0,1],[0,2],[1,0]]"},
    {"one_hot", "x, n", call_one_hot, 0,
     "A last axis of n integers, with a 1 at each value of x, which must be from 0 to n - 1.",
     "one_hot([2, 0], 3)", "[[0,0,1],[1,0,0]]"},
};

const struct function_group selection_functions = FUNCTION_GROUP("Selection", rows, GROUP_MOVES);
