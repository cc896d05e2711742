/* Making and measuring ragged tensors. */
#include <inttypes.h>

#include "base/sizes.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "tensor/dtypes.h"
#include "value/ragged.h"

static bool call_ragged(struct call *call, struct value *result)
{
    struct ragged r;
    if (!argument_ragged(call, 0, &r))
        return false;
    for (int axis = 1; axis < r.rank; axis++) {
        if (!ragged_offsets(call->cx, &r, axis))
            return false;
        r.levels[axis].length = LENGTH_VARIES;
    }
    return ragged_value(call->cx, &r, result);
}

static bool call_num(struct call *call, struct value *result)
{
    struct ragged r;
    int axis;
    if (!argument_ragged(call, 0, &r) || !argument_axis(call, 1, r.rank, &axis))
        return false;
    const struct level *level = &r.levels[axis];
    if (axis == 0) {
        *result = value_integer(level->count);
        return true;
    }
    r.values = level->offsets ? offsets_lengths(call->g, level->offsets)
                              : graph_broadcast(call->g, graph_integer(call->g, level->length),
                                                &(struct shape){1, {ragged_lists(&r, axis)}});
    r.rank = axis;
    return ragged_value(call->cx, &r, result);
}

static bool call_offsets(struct call *call, struct value *result)
{
    struct ragged r;
    if (!argument_ragged(call, 0, &r))
        return false;
    if (r.rank < 2)
        return error_set(call->cx->err,
                         "offsets needs a tensor of lists, and this one has one axis");
    return value_tensor(ragged_offsets(call->cx, &r, 1), result);
}

/* The second argument as a vector of int64 in memory. A uint64 beyond int64 becomes negative. */
static struct node *read_integers(struct call *call)
{
    struct node *x = argument_tensor(call, 1);
    if (x && (x->shape->rank != 1 || (x->count > 0 && !dtype_is_integer(x->dtype)))) {
        error_set(call->cx->err, "%s must be a vector of integers, not %s of shape %s",
                  call_parameter_name(call, 1), dtype_name(x->dtype), shape_text(x->shape).text);
        return NULL;
    }
    x = graph_cast(call->g, x, DTYPE_I64);
    return vector_force(call->cx, x) ? x : NULL;
}

static bool check_offsets(struct error *err, const struct node *given, int64_t rows)
{
    const int64_t *offsets = offsets_array(given);
    if (given->count == 0)
        return error_set(err, "the offsets are empty: n lists need n + 1 of them");
    if (offsets[0] < 0)
        return error_set(err, "the offsets start at %" PRId64 ", below 0", offsets[0]);
    for (int64_t i = 1; i < given->count; i++)
        if (offsets[i] < offsets[i - 1])
            return error_set(
                err, "the offsets fall from %" PRId64 " to %" PRId64 " at position %" PRId64,
                offsets[i - 1], offsets[i], i);
    return offsets_end(given) <= rows ||
           error_set(err, "the offsets reach %" PRId64 ", past the end of the %" PRId64 " values",
                     offsets_end(given), rows);
}

static bool call_from_offsets(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    struct ragged r;
    struct node *offsets;
    if (!argument_ragged(call, 0, &r) || !(offsets = read_integers(call)) ||
        !check_offsets(cx->err, offsets, r.levels[0].count))
        return false;
    int64_t first = offsets_array(offsets)[0];
    if (!ragged_slice_rows(cx, &r, first, offsets_end(offsets) - first))
        return false;
    if (first > 0)
        offsets = graph_binary(call->g, OP_SUBTRACT, offsets, graph_integer(call->g, first));
    return vector_force(cx, offsets) && ragged_group_rows(cx, &r, offsets) &&
           ragged_value(cx, &r, result);
}

static bool call_unflatten(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    struct ragged r;
    struct node *given;
    if (!argument_ragged(call, 0, &r) || !(given = read_integers(call)))
        return false;
    const int64_t *counts = given->source->memory;
    int64_t *array, rows = r.levels[0].count;
    struct node *offsets = offsets_create(cx, given->count, &array);
    if (!offsets)
        return false;
    for (int64_t i = 0; i < given->count; i++) {
        if (counts[i] < 0)
            return error_set(cx->err, "the count at position %" PRId64 " is %" PRId64 ", below 0",
                             i, counts[i]);
        if (__builtin_add_overflow(array[i], counts[i], &array[i + 1]))
            array[i + 1] = INT64_MAX;
    }
    if (offsets_end(offsets) != rows)
        return error_set(cx->err,
                         "the counts add up to %" PRId64 ", and there are %" PRId64 " values",
                         offsets_end(offsets), rows);
    return ragged_group_rows(cx, &r, offsets) && ragged_value(cx, &r, result);
}

static const struct function rows[] = {
    {"ragged", "x", call_ragged, 0,
     "x with lists of variable length on every inner axis, even if they are all equal.",
     "ragged([[1, 2], [3, 4]])[[[true, false], [true, true]]]", "[[1],[3,4]]"},
    {"num", "x, axis=1", call_num, 0, "The length of each list on an axis.",
     "num([[1, 2], [], [3]])", "[2,0,1]"},
    {"unflatten", "values, counts", call_unflatten, 0,
     "Cut into lists of these lengths, which must use up all values.",
     "unflatten([1, 2, 3], [2, 0, 1])", "[[1,2],[],[3]]"},
    {"offsets", "x", call_offsets, 0,
     "Where each list of axis 1 starts among the entries of all, and then where the last ends.",
     "offsets([[1, 2], [], [3]])", "[0,2,2,3]"},
    {"from_offsets", "values, offsets", call_from_offsets, 0,
     "The lists values[offsets[i]:offsets[i + 1]].", "from_offsets([1, 2, 3], [0, 2, 2, 3])",
     "[[1,2],[],[3]]"},
};

const struct function_group list_functions = FUNCTION_GROUP("Ragged tensors", rows, TRAIT_MOVES);
