/* Functions that give a view of the elements, or tell a shape. */
#include "library/call/arguments.h"
#include "value/record.h"

static bool call_reshape(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct shape asked, shape;
    if (!x || !argument_extents(call, 1, &asked))
        return false;
    int unknown = -1;
    shape = asked;
    for (int axis = 0; axis < shape.rank && unknown < 0; axis++)
        if (shape.extent[axis] == -1)
            shape.extent[unknown = axis] = 1;
    int64_t known;
    bool valid = shape_bytes(&shape, DTYPE_BOOL, &known) && (unknown < 0 || known > 0);
    if (valid && unknown >= 0)
        shape.extent[unknown] = x->count / known;
    if (!valid || shape_count(&shape) != x->count)
        return error_set(call->cx->err, "cannot reshape %s to %s", shape_text(x->shape).text,
                         shape_text(&asked).text);
    return value_tensor(graph_reshape(call->g, x, &shape), result);
}

static bool flatten_ragged(struct call *call, bool wholly, struct value *result)
{
    struct ragged r;
    int axis = 1;
    if (!argument_ragged(call, 0, &r) || (!wholly && !argument_axis(call, 1, r.rank, &axis)))
        return false;
    /* As in Awkward Array, axis 0 has nothing to merge into, and only loses its missing entries. */
    struct node *present = r.levels[0].present;
    if (axis == 0)
        r.levels[0].present = NULL;
    if (axis == 0 && present && !ragged_keep(call->cx, &r, 0, present))
        return false;
    for (int joins = wholly ? r.rank - 1 : axis > 0; joins > 0; joins--)
        if (!ragged_flatten(call->cx, &r, axis))
            return false;
    return ragged_value(call->cx, &r, result);
}

static bool call_ravel(struct call *call, struct value *result)
{
    if (argument_is_ragged(call, 0))
        return flatten_ragged(call, true, result);
    return value_tensor(vector_flat(call->g, argument_tensor(call, 0)), result);
}

static bool call_flatten(struct call *call, struct value *result)
{
    if (call->positional_count > 1) {
        error_set(call->cx->err, "flatten with an axis by position is refused: PyTorch and Awkward "
                                 "Array read it differently");
        return error_hint(call->cx->err, "write reshape(x, [len(x), -1]) for PyTorch's flatten(1), "
                                         "or axis=1 to merge axis 1 into axis 0");
    }
    if (argument_is_none(call, 1))
        return call_ravel(call, result);
    if (argument_is_ragged(call, 0))
        return flatten_ragged(call, false, result);
    struct node *x = argument_tensor(call, 0);
    int axis;
    if (!x || !argument_axis(call, 1, x->shape->rank, &axis))
        return false;
    struct layout layout = layout_contiguous(x->shape);
    if (axis > 0) {
        layout.shape.extent[axis] *= layout.shape.extent[axis - 1];
        layout_remove_axis(&layout, axis - 1);
    }
    return value_tensor(graph_view(call->g, x, &layout), result);
}

/* Axis i of the result is axis order[i] of x. */
static bool permute(struct graph *g, struct node *x, const int *order, struct value *result)
{
    struct layout base = layout_contiguous(x->shape), view = {0};
    for (int i = 0; i < base.shape.rank; i++)
        layout_insert_axis(&view, i, base.shape.extent[order[i]], base.access.stride[order[i]]);
    return value_tensor(graph_view(g, x, &view), result);
}

static bool call_transpose(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct axes axes;
    if (!x || !argument_axes(call, 1, x->shape->rank, &axes))
        return false;
    for (int i = 0; i < axes.count && argument_is_none(call, 1); i++)
        axes.numbers[i] = axes.count - 1 - i;
    if (axes.count != x->shape->rank) {
        error_set(call->cx->err, "transpose needs all %d axes, not %d", x->shape->rank, axes.count);
        return error_hint(call->cx->err, "to exchange two, write swapaxes(x, a, b)");
    }
    if (call->spread && axes.count == 2 && axes.numbers[0] == 0) {
        error_set(call->cx->err, "transpose(0, 1) on a matrix is refused: PyTorch swaps the axes, "
                                 "and NumPy leaves them");
        return error_hint(call->cx->err, "write x.T or swapaxes(x, 0, 1)");
    }
    return permute(call->g, x, axes.numbers, result);
}

static bool call_swapaxes(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    int a, b;
    return x && argument_axis(call, 1, x->shape->rank, &a) &&
           argument_axis(call, 2, x->shape->rank, &b) &&
           value_tensor(graph_swap_axes(call->g, x, a, b), result);
}

static bool call_matrix_transpose(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    if (x && x->shape->rank < 2)
        return error_set(call->cx->err, "a matrix transpose needs two axes, and the shape is %s",
                         shape_text(x->shape).text);
    return x && value_tensor(graph_swap_axes(call->g, x, x->shape->rank - 2, x->shape->rank - 1),
                             result);
}

static bool call_moveaxis(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct axes from, to;
    if (!x || !argument_axes(call, 1, x->shape->rank, &from) ||
        !argument_axes(call, 2, x->shape->rank, &to))
        return false;
    if (from.count != to.count)
        return error_set(call->cx->err, "moveaxis has %d sources and %d destinations", from.count,
                         to.count);
    int order[RANK_MAX] = {0};
    for (int i = 0; i < from.count; i++)
        order[to.numbers[i]] = from.numbers[i];
    for (int axis = 0, next = 0; axis < x->shape->rank; axis++) {
        if (to.mask >> axis & 1)
            continue;
        while (from.mask >> next & 1)
            next++;
        order[axis] = next++;
    }
    return permute(call->g, x, order, result);
}

static bool call_squeeze(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct axes axes;
    if (!x || !argument_axes(call, 1, x->shape->rank, &axes))
        return false;
    struct shape shape = {0};
    for (int axis = 0; axis < x->shape->rank; axis++) {
        int64_t extent = x->shape->extent[axis];
        bool chosen = axes.mask >> axis & 1;
        if (chosen && extent != 1 && !argument_is_none(call, 1))
            return error_set(call->cx->err,
                             "cannot squeeze axis %d of shape %s: its extent is not 1", axis,
                             shape_text(x->shape).text);
        if (!chosen || extent != 1)
            shape.extent[shape.rank++] = extent;
    }
    return value_tensor(graph_reshape(call->g, x, &shape), result);
}

static bool call_expand_dims(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct shape added;
    struct axes axes;
    if (!x || !argument_extents(call, 1, &added) ||
        !check_rank(call->cx, x->shape->rank + added.rank) ||
        !argument_axes(call, 1, x->shape->rank + added.rank, &axes))
        return false;
    struct shape shape = {.rank = x->shape->rank + added.rank};
    for (int axis = 0, next = 0; axis < shape.rank; axis++)
        shape.extent[axis] = axes.mask >> axis & 1 ? 1 : x->shape->extent[next++];
    return value_tensor(graph_reshape(call->g, x, &shape), result);
}

static bool call_broadcast_to(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct shape shape;
    return x && argument_shape(call, 1, &shape) &&
           value_tensor(graph_broadcast(call->g, x, &shape), result);
}

static bool call_flip(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct axes axes;
    if (!x || !argument_axes(call, 1, x->shape->rank, &axes))
        return false;
    struct layout layout = layout_contiguous(x->shape);
    for (int i = 0; i < axes.count; i++) {
        int64_t extent = layout.shape.extent[axes.numbers[i]];
        layout_slice(&layout, axes.numbers[i], extent - 1, extent, -1);
    }
    return value_tensor(graph_view(call->g, x, &layout), result);
}

enum query { SHAPE, NDIM, SIZE, DTYPE };

static bool call_query(struct call *call, struct value *result)
{
    struct ragged r;
    enum query query = (enum query)call->function->detail;
    if ((query == NDIM || query == DTYPE) && argument_is_ragged(call, 0)) {
        if (!argument_ragged(call, 0, &r))
            return false;
        *result = query == NDIM ? value_integer(r.rank)
                                : (struct value){VALUE_DTYPE, .dtype = r.values->dtype};
        return true;
    }
    /* A table has a shape even if its columns make no matrix. */
    bool is_table = query != DTYPE && value_is_table(call->arguments[0]);
    struct shape shape = is_table ? record_shape(call->arguments[0].record) : (struct shape){0};
    struct node *x = is_table ? graph_iota(call->g, &shape) : argument_tensor(call, 0);
    struct axes axes;
    if (!x)
        return false;
    switch (query) {
    case SHAPE:
        return list_of_shape(call->cx, x->shape, result);
    case NDIM:
        *result = value_integer(x->shape->rank);
        return true;
    case DTYPE:
        *result = (struct value){VALUE_DTYPE, .dtype = x->dtype};
        return true;
    default:
        if (!argument_axes(call, 1, x->shape->rank, &axes))
            return false;
        *result = value_integer(1);
        for (int i = 0; i < axes.count; i++)
            result->integer *= x->shape->extent[axes.numbers[i]];
        return true;
    }
}

static bool call_len(struct call *call, struct value *result)
{
    struct value x = call->arguments[0];
    const struct list *list = NULL;
    if (value_is_table(x)) {
        *result = value_integer(record_shape(x.record).extent[0]);
        return true;
    }
    if (x.kind != VALUE_RAGGED && !list_from(call->cx, x, &list))
        return false;
    *result = value_integer(list ? list->count : x.ragged->levels[0].count);
    return true;
}

static const struct function rows[] = {
    {"reshape", "x, shape", call_reshape, 0,
     "The same elements in C order, in another shape. One extent may be -1.",
     "reshape(arange(6), [2, -1])", "[[0,1,2],[3,4,5]]"},
    {"ravel", "x", call_ravel, 0, "All elements as a vector, in C order.",
     "ravel([[1, 2], [3, 4]])", "[1,2,3,4]"},
    {"flatten", "x, axis=None", call_flatten, 0,
     "As `ravel`; with the keyword axis, merge only that axis into the one before it.",
     "flatten([[1, 2], [3, 4]])", "[1,2,3,4]"},
    {"transpose permute_dims", "x, axes=None", call_transpose, 0,
     "Reorder the axes; by default reverse them, as x.T does.", "transpose([[1, 2], [3, 4]])",
     "[[1,3],[2,4]]"},
    {"swapaxes", "x, axis1, axis2", call_swapaxes, 0, "Exchange two axes.",
     "swapaxes([[1, 2]], 0, 1)", "[[1],[2]]"},
    {"moveaxis", "x, source, destination", call_moveaxis, 0,
     "Move axes to new places, keeping the order of the rest.",
     "moveaxis(zeros([2, 3, 4]), 0, -1).shape", "[3,4,2]"},
    {"matrix_transpose", "x", call_matrix_transpose, 0, "Exchange the last two axes; also x.mT.",
     "matrix_transpose([[[1, 2]]])", "[[[1],[2]]]"},
    {"squeeze", "x, axis=None", call_squeeze, 0, "Remove axes of extent 1.", "squeeze([[1], [2]])",
     "[1,2]"},
    {"expand_dims", "x, axis=0", call_expand_dims, 0, "Insert axes of extent 1.",
     "expand_dims([1, 2], 1)", "[[1],[2]]"},
    {"broadcast_to", "x, shape", call_broadcast_to, 0, "Repeat x to a shape, without copying it.",
     "broadcast_to([1, 2], [2, 2])", "[[1,2],[1,2]]"},
    {"flip", "x, axis=None", call_flip, 0, "Reverse along axes.", "flip([1, 2, 3])", "[3,2,1]"},
    {"shape", "x", call_query, SHAPE,
     "The extents, which +, == and != take as a tuple; also x.shape.", "shape(zeros([2, 3]))",
     "[2,3]"},
    {"ndim", "x", call_query, NDIM, "The number of axes; also x.ndim.", "ndim(zeros([2, 3]))", "2"},
    {"size", "x, axis=None", call_query, SIZE, "The number of elements; also x.size.",
     "size(zeros([2, 3]))", "6"},
    {"dtype", "x", call_query, DTYPE, "The type of the elements; also x.dtype.", "dtype([1.5])",
     "\"float64\""},
    {"len", "x", call_len, 0,
     "The extent of the first axis, or the number of items, fields or rows.", "len(zeros([2, 3]))",
     "2"},
};

const struct function_group shape_functions = FUNCTION_GROUP("Shape", rows, GROUP_MOVES);
