/* Products of tensors. Each function checks its shapes and labels their axes. */
#include <inttypes.h>

#include "array/contraction/subscripts.h"
#include "array/vector.h"
#include "library/call/call.h"
#include "library/operands.h"
#include "value/read.h"

/* Labels below these are for the axes that a result has. */
enum { SUMMED = 2 * RANK_MAX, ROWS = RANK_MAX, COLUMNS };

static bool read_pair(struct call *call, struct factor *pair)
{
    struct node *nodes[2];
    if (!operands_promote(call, 0, 2, PROMOTE_PLAINLY, nodes))
        return false;
    for (int side = 0; side < 2; side++)
        pair[side] = (struct factor){nodes[side], {.count = nodes[side]->shape->rank}};
    return true;
}

static bool refuse_scalars(struct call *call, const struct factor *pair)
{
    if (pair[0].labels.count > 0 && pair[1].labels.count > 0)
        return true;
    error_set(call->cx->err, "%s takes no scalars, and is given shapes %s and %s",
              call->entry->name.text, shape_text(pair[0].x->shape).text,
              shape_text(pair[1].x->shape).text);
    return error_hint(call->cx->err, "multiply by a scalar with *");
}

/* Gives one axis of each factor the label. */
static bool join_axes(struct call *call, struct factor *pair, int first, int second, int label)
{
    const struct shape *a = pair[0].x->shape, *b = pair[1].x->shape;
    pair[0].labels.at[first] = pair[1].labels.at[second] = (uint8_t)label;
    return a->extent[first] == b->extent[second] ||
           error_set(call->cx->err,
                     "%s cannot multiply shapes %s and %s: axis %d of the first has length %" PRId64
                     ", and axis %d of the second %" PRId64,
                     call->entry->name.text, shape_text(a).text, shape_text(b).text, first,
                     a->extent[first], second, b->extent[second]);
}

/* Labels the axes that have no label yet so that they broadcast, and lists them in `result`. */
static bool broadcast_rest(struct call *call, struct factor *pair, struct labels *result)
{
    struct shape rests[2] = {{0}}, both;
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < pair[side].labels.count; axis++)
            if (pair[side].labels.at[axis] == 0)
                rests[side].extent[rests[side].rank++] = pair[side].x->shape->extent[axis];
    if (!shape_broadcast(&rests[0], &rests[1], &both))
        return error_set(call->cx->err,
                         "%s cannot multiply shapes %s and %s: %s and %s do not broadcast",
                         call->entry->name.text, shape_text(pair[0].x->shape).text,
                         shape_text(pair[1].x->shape).text, shape_text(&rests[0]).text,
                         shape_text(&rests[1]).text);
    for (int side = 0; side < 2; side++)
        for (int axis = 0, label = both.rank - rests[side].rank; label < both.rank; axis++)
            if (pair[side].labels.at[axis] == 0)
                pair[side].labels.at[axis] = (uint8_t)label++;
    while (result->count < both.rank)
        labels_add(result, result->count);
    return true;
}

/* The result has the axes that are not summed: those of the first factor, then the second's. */
static bool contract_rest(struct call *call, struct factor *pair, int summed, struct value *result)
{
    struct labels kept = {0};
    if (!check_rank(call->cx, pair[0].labels.count + pair[1].labels.count - 2 * summed))
        return false;
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < pair[side].labels.count; axis++)
            if (pair[side].labels.at[axis] == 0)
                labels_add(&kept, pair[side].labels.at[axis] = (uint8_t)kept.count);
    return value_tensor(contract(call->cx, pair, 2, &kept), result);
}

static bool call_matmul(struct call *call, struct value *result)
{
    struct factor pair[2];
    struct labels kept = {0};
    if (!read_pair(call, pair) || !refuse_scalars(call, pair))
        return false;
    int a = pair[0].labels.count, b = pair[1].labels.count;
    if (a > 1)
        pair[0].labels.at[a - 2] = ROWS;
    if (b > 1)
        pair[1].labels.at[b - 1] = COLUMNS;
    if (!join_axes(call, pair, a - 1, b > 1 ? b - 2 : 0, SUMMED) ||
        !broadcast_rest(call, pair, &kept))
        return false;
    if (a > 1)
        labels_add(&kept, ROWS);
    if (b > 1)
        labels_add(&kept, COLUMNS);
    return value_tensor(contract(call->cx, pair, 2, &kept), result);
}

static bool call_dot(struct call *call, struct value *result)
{
    struct factor pair[2];
    if (!read_pair(call, pair))
        return false;
    int a = pair[0].labels.count, b = pair[1].labels.count;
    if (a == 0 || b == 0)
        return value_tensor(graph_binary(call->g, OP_MULTIPLY, pair[0].x, pair[1].x), result);
    return join_axes(call, pair, a - 1, b > 1 ? b - 2 : 0, SUMMED) &&
           contract_rest(call, pair, 1, result);
}

static bool call_vecdot(struct call *call, struct value *result)
{
    struct factor pair[2];
    struct labels kept = {0};
    struct value first;
    int a, b;
    if (!read_pair(call, pair) || !refuse_scalars(call, pair) ||
        !argument_axis(call, 2, pair[0].labels.count, &a) ||
        !argument_axis(call, 2, pair[1].labels.count, &b) || !join_axes(call, pair, a, b, SUMMED) ||
        !broadcast_rest(call, pair, &kept) || !value_tensor(pair[0].x, &first) ||
        !call_simply(call->cx, "conj", first, NULL, &first))
        return false;
    pair[0].x = first.node;
    return value_tensor(contract(call->cx, pair, 2, &kept), result);
}

/* The last `count` axes of the first factor meet the first of the second. */
static bool count_axes(struct call *call, const struct factor *pair, struct axes *axes)
{
    int64_t count;
    if (!argument_integer(call, 2, &count))
        return false;
    if (count < 0 || count > pair[0].labels.count || count > pair[1].labels.count)
        return error_set(call->cx->err,
                         "tensordot cannot sum over %" PRId64 " axes of shapes %s and %s", count,
                         shape_text(pair[0].x->shape).text, shape_text(pair[1].x->shape).text);
    axes[0].count = axes[1].count = (int)count;
    for (int i = 0; i < count; i++) {
        axes[0].numbers[i] = pair[0].labels.count - (int)count + i;
        axes[1].numbers[i] = i;
    }
    return true;
}

static bool list_axes(struct call *call, const struct factor *pair, struct axes *axes)
{
    const struct list *list;
    if (!list_from(call->cx, call->arguments[2], &list))
        return false;
    if (list->count != 2)
        return error_set(call->cx->err,
                         "the axes of tensordot must be a count, or two lists of axes");
    for (int side = 0; side < 2; side++)
        if (!list_item(call->cx, list, side, &call->arguments[2]) ||
            (argument_is_none(call, 2) && !value_refuse(call->cx, call->arguments[2], "axes")) ||
            !argument_axes(call, 2, pair[side].labels.count, &axes[side]))
            return false;
    return axes[0].count == axes[1].count ||
           error_set(call->cx->err,
                     "tensordot is given %d axes of the first tensor and %d of the second",
                     axes[0].count, axes[1].count);
}

static bool call_tensordot(struct call *call, struct value *result)
{
    struct factor pair[2];
    struct axes axes[2];
    bool lists = index_is_array(call->arguments[2]);
    if (!read_pair(call, pair) || !(lists ? list_axes : count_axes)(call, pair, axes))
        return false;
    for (int i = 0; i < axes[0].count; i++)
        if (!join_axes(call, pair, axes[0].numbers[i], axes[1].numbers[i], SUMMED + i))
            return false;
    return contract_rest(call, pair, axes[0].count, result);
}

static bool call_einsum(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    const struct list *operands = call->arguments[1].list;
    size_t count = (size_t)operands->count;
    if (call->arguments[0].kind != VALUE_STRING)
        return value_refuse(cx, call->arguments[0], "a string of subscripts");
    struct value *values = arena_copy(cx->arena, operands->items, count * sizeof *values, cx->err);
    struct factor *factors = arena_alloc(cx->arena, count, sizeof *factors, cx->err);
    enum dtype dtype;
    if (!values || !factors || !convert_promote(cx, values, (int)count, &dtype) ||
        !argument_dtype(call, 2, &dtype))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!(factors[i].x = convert_to_dtype(cx, values[i], dtype)))
            return false;
    struct labels kept;
    return subscripts_read(call->arguments[0].string, factors, count, &kept, cx->err) &&
           value_tensor(contract(cx, factors, count, &kept), result);
}

static const struct function rows[] = {
    {"matmul", "x, y", call_matmul, 0,
     "x @ y: the matrix product over the last two axes, which broadcasts the others.",
     "matmul([[1, 2], [3, 4]], [1, 1])", "[3,7]"},
    {"dot", "x, y", call_dot, 0,
     "Sum the products over the last axis of x and the last but one, or only one, of y.",
     "dot([1, 2, 3], [4, 5, 6])", "32"},
    {"vecdot", "x, y, *, axis=-1", call_vecdot, 0,
     "Sum conj(x) * y along an axis, and broadcast the others.",
     "vecdot([[1, 2], [3, 4]], [1, 10])", "[21,43]"},
    {"tensordot", "x, y, axes=2", call_tensordot, 0,
     "Sum the products over the last `axes` of x and the first of y, or over two lists of axes.",
     "tensordot([[1, 2], [3, 4]], [1, 10], axes=([0], [0]))", "[31,42]"},
    {"einsum", "subscripts, *operands, dtype=None, optimize=true", call_einsum, 0,
     "Sum the products over the letters that the result lacks. `optimize` changes nothing.",
     "einsum(\"ij,j->i\", [[1, 2], [3, 4]], [1, 10])", "[21,43]"},
};

const struct function_group product_functions = FUNCTION_GROUP("Products", rows, 0);
