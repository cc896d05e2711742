/* Functions that give a view of the elements, or tell a shape. */
#include "base/sizes.h"
#include "library/call/arguments.h"
#include "value/record.h"
#include "value/text.h"
#include "value/text_tensor.h"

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

static bool call_broadcast_to(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    struct shape shape;
    return x && argument_shape(call, 1, &shape) &&
           value_tensor(graph_broadcast(call->g, x, &shape), result);
}

/* The diagonals become the last axis. */
static struct node *diagonal(struct graph *g, struct node *x, int64_t k, int down, int across)
{
    struct layout layout = layout_contiguous(x->shape);
    int64_t rows = layout.shape.extent[down], columns = layout.shape.extent[across];
    k = size_clamp(k, -rows, columns);
    int64_t row = size_max(-k, 0), column = size_max(k, 0);
    int64_t length = size_min(rows - row, columns - column);
    layout_slice(&layout, down, row, length, 1);
    layout_slice(&layout, across, column, length, 1);
    int64_t stride = length > 1 ? layout.access.stride[down] + layout.access.stride[across] : 0;
    layout_remove_axis(&layout, down > across ? down : across);
    layout_remove_axis(&layout, down > across ? across : down);
    layout_insert_axis(&layout, layout.shape.rank, length, stride);
    return graph_view(g, x, &layout);
}

static bool call_diagonal(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    int64_t k;
    int down, across;
    if (x && x->shape->rank < 2)
        return error_set(call->cx->err, "%s needs two axes, and the shape is %s",
                         call->entry->name.text, shape_text(x->shape).text);
    if (!x || !argument_integer(call, 1, &k) || !argument_axis(call, 2, x->shape->rank, &down) ||
        !argument_axis(call, 3, x->shape->rank, &across))
        return false;
    if (down == across)
        return error_set(call->cx->err, "axis %d is given twice", down);
    return value_tensor(diagonal(call->g, x, k, down, across), result);
}

enum query { SHAPE, NDIM, SIZE, DTYPE };

static bool call_query(struct call *call, struct value *result)
{
    struct ragged r;
    enum query query = (enum query)call->function->detail;
    enum dtype named = DTYPE_BOOL;
    if (query == DTYPE && call->arguments->kind == VALUE_TEXT) {
        *result = value_string("text");
        return true;
    }
    if (call->arguments->kind == VALUE_TEXT)
        *call->arguments = call->arguments->text->codes;
    if (query == DTYPE &&
        (call->arguments->kind == VALUE_DTYPE || call->arguments->kind == VALUE_STRING)) {
        bool is_known = argument_dtype(call, 0, &named);
        *result = value_dtype(named);
        return is_known;
    }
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
    x = x.kind == VALUE_TEXT ? x.text->codes : x;
    if (x.kind == VALUE_RECORD || x.kind == VALUE_STRING ||
        (x.kind == VALUE_TENSOR && x.node->shape->rank > 0)) {
        *result = value_integer(x.kind == VALUE_STRING      ? text_length(x.string)
                                : x.kind == VALUE_TENSOR    ? x.node->shape->extent[0]
                                : record_has_rows(x.record) ? x.record->rows
                                                            : (int64_t)x.record->count);
        return true;
    }
    if (x.kind == VALUE_ITERATOR)
        return error_set(call->cx->err, "an iterator has no length") ||
               error_hint(call->cx->err, "write len(list(...))");
    if (x.kind != VALUE_RAGGED && !list_from(call->cx, x, &list))
        return false;
    *result = value_integer(list ? list->count : x.ragged->levels[0].count);
    return true;
}

static const struct function rows[] = {
    {"reshape", "x, shape", call_reshape, 0,
     "The same elements in C order, in another shape. One extent may be -1.",
     "reshape(arange(6), [2, -1])", "[[0,1,2],[3,4,5]]", TRAIT_VIEWS},
    {"ravel", "x", call_ravel, 0, "All elements as a vector, in C order.",
     "ravel([[1, 2], [3, 4]])", "[1,2,3,4]", TRAIT_VIEWS},
    {"flatten", "x, axis=None", call_flatten, 0,
     "As `ravel`; with the keyword axis, merge only that axis into the one before it.",
     "flatten([[1, 2], [3, 4]])", "[1,2,3,4]"},
    {"transpose permute_dims", "x, axes=None", call_transpose, 0,
     "Reorder the axes; by default reverse them, as x.T does.", "transpose([[1, 2], [3, 4]])",
     "[[1,3],[2,4]]", TRAIT_VIEWS},
    {"swapaxes", "x, axis1, axis2", call_swapaxes, 0, "Exchange two axes.",
     "swapaxes([[1, 2]], 0, 1)", "[[1],[2]]", TRAIT_VIEWS},
    {"broadcast_to", "x, shape", call_broadcast_to, 0, "Repeat x to a shape, without copying it.",
     "broadcast_to([1, 2], [2, 2])", "[[1,2],[1,2]]", TRAIT_VIEWS},
    {"shape", "x", call_query, SHAPE,
     "The extents, which +, == and != take as a tuple; also x.shape.", "shape(zeros([2, 3]))",
     "[2,3]", TRAIT_MEASURES},
    {"ndim", "x", call_query, NDIM, "The number of axes; also x.ndim.", "ndim(zeros([2, 3]))", "2",
     TRAIT_MEASURES},
    {"size", "x, axis=None", call_query, SIZE, "The number of elements; also x.size.",
     "size(zeros([2, 3]))", "6", TRAIT_MEASURES},
    {"dtype", "x", call_query, DTYPE, "The type of the elements; also x.dtype.", "dtype([1.5])",
     "\"float64\"", TRAIT_MEASURES},
    {"len", "x", call_len, 0,
     "The extent of the first axis, or the number of items, fields, rows or characters.",
     "len(zeros([2, 3]))", "2", TRAIT_MEASURES},
    {"diagonal", "x, offset=0, axis1=0, axis2=1", call_diagonal, 0,
     "The diagonals over two axes, as a new last axis.", "diagonal([[1, 2], [3, 4]])", "[1,4]",
     TRAIT_VIEWS},
};

const struct function_group shape_functions = FUNCTION_GROUP("Shape", rows, TRAIT_MOVES);
