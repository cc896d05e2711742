/* The beginning and the end of every reduction. */
#include "library/folding.h"

#include "library/call/entry.h"
#include "value/number.h"
#include "value/strict.h"

static bool skips_nan(const struct call *call, const struct folding *folding)
{
    return (call->function->detail & SKIPS_NAN) && folding->x->dtype >= DTYPE_F16;
}

bool folding_begin(struct call *call, int axis, int keepdims, struct folding *folding)
{
    struct axes axes;
    *folding = (struct folding){
        .g = call->g, .x = argument_tensor(call, 0), .length = 1, .keepdims = true};
    if (!folding->x || !argument_axes(call, axis, folding->x->shape->rank, &axes) ||
        (keepdims >= 0 && !argument_flag(call, keepdims, &folding->keepdims)))
        return false;
    folding->axes = axes.mask;
    for (int i = 0; i < axes.count; i++)
        folding->length *= folding->x->shape->extent[axes.numbers[i]];
    folding->skips_nan = skips_nan(call, folding);
    return true;
}

bool folding_begin_ragged(struct call *call, int axis, int keepdims, bool with_positions,
                          struct folding *folding)
{
    if (!argument_is_ragged(call, 0))
        return folding_begin(call, axis, keepdims, folding);
    struct ragged r;
    struct axes axes;
    *folding = (struct folding){.g = call->g, .axes = 1, .is_ragged = true};
    if (!argument_ragged(call, 0, &r) || !argument_axes(call, axis, r.rank, &axes) ||
        !argument_flag(call, keepdims, &folding->keepdims) ||
        (!(call->function->detail & COUNTS_PRESENT) && axes.mask &&
         !strict_check_reduction(call->cx, &r, __builtin_ctz(axes.mask))) ||
        !ragged_group(call->cx, r, axes.mask, with_positions, &folding->groups))
        return false;
    folding->x = folding->groups.values;
    folding->length = folding->x->count;
    folding->skips_nan = skips_nan(call, folding);
    return true;
}

bool folding_refuse_axis(struct call *call)
{
    error_set(call->cx->err, "%s runs only along the last axis of a ragged tensor",
              call->entry->name.text);
    return error_hint(call->cx->err, "write axis=-1, or make it dense(x, fill=0) first");
}

struct node *folding_count(const struct folding *folding)
{
    struct graph *g = folding->g;
    if (folding->groups.offsets && !folding->skips_nan)
        return graph_cast(g, offsets_lengths(g, folding->groups.offsets), DTYPE_F64);
    if (!folding->skips_nan)
        return graph_number(g, DTYPE_F64, (double)folding->length);
    struct node *present = graph_binary(g, OP_EQUAL, folding->x, folding->x);
    return graph_cast(g, folding_reduce(folding, REDUCE_SUM, present), DTYPE_F64);
}

static bool end_ragged(const struct folding *folding, struct node *folded, bool needs_values,
                       struct value *result)
{
    struct ragged r;
    bool is_null;
    if (!grouping_end(&folding->groups, folded, folding->keepdims, needs_values, &r, &is_null))
        return false;
    *result = (struct value){.kind = VALUE_NONE};
    return is_null || ragged_value(folding->groups.cx, &r, result);
}

bool folding_end(const struct folding *folding, struct node *folded, enum dtype dtype,
                 struct value *result)
{
    if (!(folded = graph_cast(folding->g, folded, dtype)))
        return false;
    if (folding->is_ragged)
        return end_ragged(folding, folded, false, result);
    struct shape shape = {0};
    for (int axis = 0; axis < folded->shape->rank; axis++)
        if (folding->keepdims || !(folding->axes >> axis & 1))
            shape.extent[shape.rank++] = folded->shape->extent[axis];
    return value_tensor(graph_reshape(folding->g, folded, &shape), result);
}

bool folding_end_or_null(const struct folding *folding, struct node *folded, enum dtype dtype,
                         struct value *result)
{
    return folding->is_ragged
               ? end_ragged(folding, graph_cast(folding->g, folded, dtype), true, result)
               : folding_end(folding, folded, dtype, result);
}

struct node *folding_total(struct context *cx, struct node *total, enum dtype operand,
                           enum dtype asked)
{
    if (!total)
        return NULL;
    enum dtype dtype = asked != DTYPE_COUNT ? asked : operand < DTYPE_F16 ? total->dtype : operand;
    return (dtype_is_integer(dtype) ? graph_convert : graph_cast)(cx->graph, total, dtype);
}
