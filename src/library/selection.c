/* Functions that take elements by their indices, or give the indices of elements. */
#include <inttypes.h>
#include <stdio.h>

#include "array/select/indices.h"
#include "array/select/mask.h"
#include "array/select/pick.h"
#include "array/vector.h"
#include "base/sizes.h"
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

/* Makes an axis that many times as long. */
static struct node *repeat_runs(struct graph *g, struct node *x, int axis, int64_t times)
{
    struct shape shape = *x->shape;
    int64_t run = shape_count_between(&shape, axis + 1, shape.rank);
    if (__builtin_mul_overflow(shape.extent[axis], times, &shape.extent[axis]))
        shape.extent[axis] = INT64_MAX;
    struct node *zeros = graph_broadcast(g, graph_number_like(g, x, 0), &shape);
    if (!zeros || zeros->count == 0)
        return zeros;
    struct layout copies = {{3, {x->count / run, times, run}}, {0, {run, 0, 1}}};
    return times == 1 ? x : graph_reshape(g, graph_view(g, x, &copies), &shape);
}

static struct node *repeat_each(struct context *cx, struct node *x, int axis, struct node *counts)
{
    struct graph *g = cx->graph;
    int64_t extent = x->shape->extent[axis];
    if (counts->shape->rank > 1 || (counts->count != 1 && counts->count != extent)) {
        error_set(cx->err, "repeats of shape %s do not fit axis %d of shape %s",
                  shape_text(counts->shape).text, axis, shape_text(x->shape).text);
        return NULL;
    }
    /* The highest count that is allowed keeps their sum within int64. */
    struct extremes found, allowed = {0, INT64_MAX / size_max(counts->count, 1)};
    if (!indices_check(cx, counts, allowed, "the count", "for repeat", &found))
        return NULL;
    if (found.lowest == found.highest)
        return repeat_runs(g, x, axis, found.lowest);
    struct node *offsets = offsets_of_lengths(cx, graph_cast(g, counts, DTYPE_I64));
    return x->shape->rank == 1
               ? vector_repeat(g, x, offsets)
               : pick_along(cx, x, axis, vector_repeat(g, vector_iota(g, extent), offsets));
}

static bool call_repeat(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    if (call->is_method && (!call->given[2] || call->positional_count > 2)) {
        error_set(cx->err, "the method .repeat(n) is refused: PyTorch repeats the whole tensor, "
                           "and NumPy each element");
        return error_hint(cx->err, "write tile(x, n) for PyTorch's, repeat(x, n) for NumPy's");
    }
    struct node *x, *counts;
    int axis;
    return argument_along(call, 2, &x, &axis) &&
           (counts = indices_of(cx, call->arguments[1], "repeats")) &&
           value_tensor(repeat_each(cx, x, axis, counts), result);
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
    {"repeat", "x, repeats, axis=None", call_repeat, 0,
     "Copies of each entry of an axis, or of x as a vector: one count for all, or one for each.",
     "repeat([7, 8, 9], [2, 0, 1])", "[7,7,9]"},
};

const struct function_group selection_functions = FUNCTION_GROUP("Selection", rows, TRAIT_MOVES);
