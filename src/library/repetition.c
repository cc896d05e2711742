/* Functions that shift or repeat the entries of axes. */
#include "array/select/indices.h"
#include "array/select/pick.h"
#include "base/sizes.h"
#include "library/call/arguments.h"
#include "library/padding.h"

/* Adds up the shifts of each axis, as remainders. */
static bool read_shifts(struct call *call, const struct shape *shape, int64_t *totals)
{
    int64_t *shifts, *axes = &(int64_t){0};
    size_t shift_count, axis_count = 1;
    if (!argument_integers(call, 1, &shifts, &shift_count) ||
        (!argument_is_none(call, 2) && !argument_integers(call, 2, &axes, &axis_count)))
        return false;
    if (shift_count != axis_count && shift_count != 1 && axis_count != 1)
        return error_set(call->cx->err, "roll has %zu shifts for %zu axes", shift_count,
                         axis_count);
    for (size_t i = 0; i < (shift_count == 1 ? axis_count : shift_count); i++) {
        int axis;
        if (!read_axis(call->cx, axes[i % axis_count], shape->rank, &axis))
            return false;
        int64_t extent = size_max(shape->extent[axis], 1);
        totals[axis] =
            (int64_t)(((wide_int)totals[axis] + shifts[i % shift_count] % extent + extent) %
                      extent);
    }
    return true;
}

static bool call_roll(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *given = argument_tensor(call, 0);
    struct node *x = argument_is_none(call, 2) ? vector_flat(g, given) : given;
    int64_t shifts[RANK_MAX] = {0};
    if (!given || !x || !read_shifts(call, x->shape, shifts))
        return false;
    for (int axis = x->shape->rank; x && axis-- > 0;) {
        int64_t cut = x->shape->extent[axis] - shifts[axis];
        struct node *parts[] = {graph_slice(g, x, axis, cut, shifts[axis], 1),
                                graph_slice(g, x, axis, 0, cut, 1)};
        x = graph_concat(g, parts, COUNT_OF(parts), axis);
    }
    return value_tensor(graph_reshape(g, x, given->shape), result);
}

/* Makes an axis that many times as long, by repeating each run of `run` elements. */
static struct node *repeat_runs(struct graph *g, struct node *x, int axis, int64_t run,
                                int64_t times)
{
    struct shape shape = *x->shape;
    if (__builtin_mul_overflow(shape.extent[axis], times, &shape.extent[axis]))
        shape.extent[axis] = INT64_MAX;
    struct node *zeros = graph_broadcast(g, graph_number_like(g, x, 0), &shape);
    if (!zeros || zeros->count == 0)
        return zeros;
    struct layout copies = {{3, {x->count / run, times, run}}, {0, {run, 0, 1}}};
    return times == 1 ? x : graph_reshape(g, graph_view(g, x, &copies), &shape);
}

static bool call_tile(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct shape times;
    if (!x || !argument_extents(call, 1, &times))
        return false;
    for (int i = 0; i < times.rank; i++)
        if (times.extent[i] < 0)
            return error_set(call->cx->err, "reps must not be negative, and is %s",
                             shape_text(&times).text);
    struct layout layout = layout_contiguous(x->shape);
    while (layout.shape.rank < times.rank)
        layout_insert_axis(&layout, 0, 1, 0);
    x = graph_view(call->g, x, &layout);
    for (int i = times.rank, axis = layout.shape.rank - 1; x && i-- > 0; axis--)
        x = repeat_runs(call->g, x, axis, shape_count_between(x->shape, axis, x->shape->rank),
                        times.extent[i]);
    return value_tensor(x, result);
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
        return repeat_runs(g, x, axis, shape_count_between(x->shape, axis + 1, x->shape->rank),
                           found.lowest);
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

enum indexing { INDEXING_XY, INDEXING_IJ };

static bool call_meshgrid(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    const struct list *given = call->arguments[0].list;
    int indexing;
    bool sparse;
    if (!argument_choice(call, 1, "xy ij", &indexing) || !argument_flag(call, 2, &sparse) ||
        !check_rank(cx, given->count))
        return false;
    struct node *lines[RANK_MAX];
    struct shape grid = {.rank = (int)given->count};
    for (int i = 0; i < grid.rank; i++) {
        int axis = indexing == INDEXING_XY && grid.rank > 1 && i < 2 ? 1 - i : i;
        struct node *x = convert_to_tensor(cx, given->items[i]);
        if (!x)
            return false;
        struct shape line = grid;
        for (int other = 0; other < grid.rank; other++)
            line.extent[other] = other == axis ? x->count : 1;
        grid.extent[axis] = x->count;
        if (!(lines[i] = graph_reshape(call->g, x, &line)))
            return false;
    }
    for (int i = 0; i < grid.rank && !sparse; i++)
        lines[i] = graph_broadcast(call->g, lines[i], &grid);
    return list_of_results(cx, lines, (size_t)grid.rank, result);
}

static const struct function rows[] = {
    {"roll", "x, shift, axis=None", call_roll, 0,
     "Shift along axes, or x as a vector; what leaves at one end comes in at the other.",
     "roll([1, 2, 3, 4], 1)", "[4,1,2,3]"},
    {"tile", "x, reps", call_tile, 0, "Copies of the whole of x, that many along each axis.",
     "tile([1, 2], [2, 2])", "[[1,2,1,2],[1,2,1,2]]"},
    {"repeat", "x, repeats, axis=None", call_repeat, 0,
     "Copies of each entry of an axis, or of x as a vector: one count for all, or one for each.",
     "repeat([7, 8, 9], [2, 0, 1])", "[7,7,9]"},
    {"pad",
     "x, pad_width, mode='constant', *, constant_values=0, end_values=0, stat_length=None, "
     "reflect_type='even'",
     call_pad, 0,
     "Add entries before and after each axis. The other modes are 'edge', 'reflect', 'symmetric', "
     "'wrap', 'linear_ramp', 'maximum', 'minimum', 'mean', 'median' and 'empty'.",
     "pad([1, 2, 3], [2, 1], mode=\"reflect\")", "[3,2,1,2,3,2]"},
    {"meshgrid", "*vectors, indexing='xy', sparse=false", call_meshgrid, 0,
     "Each vector, repeated over the grid of all. 'xy' exchanges the first two axes, and 'ij' "
     "does not.",
     "meshgrid([1, 2], [3, 4])", "[[[1,2],[1,2]],[[3,3],[4,4]]]"},
};

const struct function_group repetition_functions = FUNCTION_GROUP("Repetition", rows, GROUP_MOVES);
