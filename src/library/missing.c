/* Finding, filling, dropping and adding missing values. */
#include <inttypes.h>

#include "base/sizes.h"
#include "library/operands.h"
#include "value/ragged.h"

/* Converts the first argument, and says whether it is null or a scalar. */
static bool read_lone(struct call *call, bool *lone)
{
    struct value *x = call->arguments;
    if (x->kind != VALUE_NONE && !convert_to_array(call->cx, x))
        return false;
    *lone = x->kind != VALUE_RAGGED && (x->kind != VALUE_TENSOR || x->node->shape->rank == 0);
    return true;
}

static bool call_is_none(struct call *call, struct value *result)
{
    struct ragged r;
    bool lone;
    int axis;
    if (!read_lone(call, &lone))
        return false;
    if (lone && !call->given[1]) {
        *result = value_bool(argument_is_none(call, 0));
        return true;
    }
    if (!argument_ragged(call, 0, &r) || !argument_axis(call, 1, r.rank, &axis))
        return false;
    struct level *level = &r.levels[axis];
    r.values = level->present ? formula_not(call->g, level->present)
                              : graph_broadcast(call->g, graph_number(call->g, DTYPE_BOOL, false),
                                                &(struct shape){1, {level->count}});
    level->present = NULL;
    r.rank = axis + 1;
    return ragged_value(call->cx, &r, result);
}

/* The values where `present`, which may be NULL, and elsewhere the call's second argument. */
static struct node *fill(struct call *call, struct node *values, struct node *present)
{
    struct node *x[2];
    if (!value_tensor(values, &call->arguments[0]) ||
        !operands_promote(call, 0, 2, PROMOTE_PLAINLY, x))
        return NULL;
    if (x[1]->shape->rank > 0) {
        error_set(call->cx->err, "the value to fill with must be a scalar, not of shape %s",
                  shape_text(x[1]->shape).text);
        return NULL;
    }
    return present ? graph_select(call->g, present, x[0], x[1]) : x[0];
}

static bool call_fill_none(struct call *call, struct value *result)
{
    struct ragged r;
    bool lone;
    if (!read_lone(call, &lone))
        return false;
    if (lone) {
        *result = call->arguments[argument_is_none(call, 0)];
        return true;
    }
    if (!argument_ragged(call, 0, &r))
        return false;
    r.values = fill(call, r.values, ragged_last(&r)->present);
    ragged_last(&r)->present = NULL;
    return ragged_value(call->cx, &r, result);
}

static bool call_drop_none(struct call *call, struct value *result)
{
    struct ragged r;
    if (!argument_ragged(call, 0, &r))
        return false;
    for (int axis = 0; axis < r.rank; axis++) {
        struct node *present = r.levels[axis].present;
        r.levels[axis].present = NULL;
        if (present && !ragged_keep(call->cx, &r, axis, present))
            return false;
    }
    return ragged_value(call->cx, &r, result);
}

static bool call_pad_none(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    struct graph *g = call->g;
    struct ragged r;
    int64_t least;
    int axis;
    bool clips;
    if (!argument_ragged(call, 0, &r) || !argument_integer(call, 1, &least) ||
        !argument_axis(call, 2, r.rank, &axis) || !argument_flag(call, 3, &clips))
        return false;
    if (least < 0 || least > INT64_MAX / DTYPE_MAX_SIZE / size_max(ragged_lists(&r, axis), 1))
        return error_set(cx->err, "cannot pad lists to a length of %" PRId64, least);
    struct node *old = ragged_offsets(cx, &r, axis), *lengths = offsets_lengths(g, old);
    struct node *wanted = graph_binary(g, OP_MAXIMUM, lengths, graph_integer(g, least));
    if (clips)
        wanted = graph_binary(g, OP_MINIMUM, wanted, graph_integer(g, least));
    if (axis > 0 && r.levels[axis - 1].present)
        wanted = graph_select(g, r.levels[axis - 1].present, wanted, graph_integer(g, 0));
    struct node *offsets = offsets_of_lengths(cx, wanted), *starts = offsets_starts(g, old);
    if (!offsets || !starts)
        return false;
    struct node *picks = offsets_positions(g, offsets, starts);
    struct node *ends = vector_repeat(g, graph_binary(g, OP_ADD, starts, lengths), offsets);
    picks = graph_select(g, graph_binary(g, OP_LESS, picks, ends), picks, graph_integer(g, -1));
    int64_t length = r.levels[axis].length;
    length = clips ? least : length == LENGTH_VARIES ? length : size_max(length, least);
    return ragged_take(cx, &r, axis, picks, offsets, length, true) && ragged_value(cx, &r, result);
}

static int64_t longest_list(const struct level *level)
{
    int64_t longest = size_max(level->length, 0);
    for (int64_t i = 0; level->length == LENGTH_VARIES && i < level->offsets->count - 1; i++)
        longest = size_max(longest, level_list_length(level, i));
    return longest;
}

/* Each point of the dense tensor gets the number of its entry, or -1, one axis at a time. */
static bool call_dense(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct ragged r;
    if (!argument_ragged(call, 0, &r))
        return false;
    /* The default suits every dtype, as 0 does not suit bool. */
    if (!call->given[1])
        call->arguments[1] = value_bool(false);
    struct shape shape = {r.rank, {r.levels[0].count}};
    struct node *picks = vector_iota(g, shape.extent[0]);
    for (int axis = 1; picks && axis < r.rank; axis++) {
        struct node *offsets = ragged_offsets(call->cx, &r, axis);
        if (!offsets)
            return false;
        struct shape column = {2, {picks->count, 1}};
        struct node *starts = graph_reshape(g, vector_gather(g, offsets, picks), &column);
        struct node *lengths =
            graph_reshape(g, vector_gather(g, offsets_lengths(g, offsets), picks), &column);
        struct node *positions = vector_iota(g, shape.extent[axis] = longest_list(&r.levels[axis]));
        struct node *inside = graph_binary(g, OP_LESS, positions, lengths);
        picks = vector_flat(g, graph_select(g, inside, graph_binary(g, OP_ADD, starts, positions),
                                            graph_integer(g, -1)));
    }
    struct node *present = ragged_last(&r)->present;
    present = present ? vector_gather(g, present, picks) : graph_with(g, OP_NOT_EQUAL, picks, -1);
    return present &&
           value_tensor(
               graph_reshape(g, fill(call, vector_gather(g, r.values, picks), present), &shape),
               result);
}

static const struct function rows[] = {
    {"is_none", "x, axis=0", call_is_none, 0, "Whether each entry of an axis is missing.",
     "is_none([1, null, 3])", "[false,true,false]"},
    {"fill_none", "x, value", call_fill_none, 0,
     "Replace missing values. Missing lists stay missing.", "fill_none([1, null, 3], 0)",
     "[1,0,3]"},
    {"drop_none", "x", call_drop_none, 0, "Leave out missing values and missing lists.",
     "drop_none([[1, null], null, [3]])", "[[1],[3]]"},
    {"pad_none", "x, n, axis=1, clip=false", call_pad_none, 0,
     "Pad each list with nulls to a length of at least n, or with clip exactly n.",
     "pad_none([[1, 2, 3], [4]], 2)", "[[1,2,3],[4,null]]"},
    {"dense", "x, fill=0", call_dense, 0,
     "A dense tensor as wide as the longest lists, with `fill` wherever x has no value.",
     "dense([[1, 2], [], [3]], fill=-1)", "[[1,2],[-1,-1],[3,-1]]"},
};

const struct function_group missing_functions = FUNCTION_GROUP("Missing values", rows, TRAIT_MOVES);
