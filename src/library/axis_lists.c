/* The beginning and the end of a sort or a scan. */
#include "library/axis_lists.h"

struct node *swap_with_last(struct graph *g, struct node *x, int axis)
{
    return x ? graph_swap_axes(g, x, axis, x->shape->rank - 1) : NULL;
}

bool axis_lists_begin(struct call *call, struct axis_lists *lists)
{
    struct context *cx = call->cx;
    struct value *x = call->arguments;
    struct ragged *r = &lists->r;
    bool flattens = argument_is_none(call, 1);
    lists->axis = 0;
    if (!convert_to_array(cx, x) ||
        (flattens && x->kind == VALUE_TENSOR && !value_tensor(vector_flat(call->g, x->node), x)) ||
        !ragged_of(cx, *x, r) || (!flattens && !argument_axis(call, 1, r->rank, &lists->axis)))
        return false;
    while (flattens && r->rank > 1)
        if (!ragged_flatten(cx, r, 1))
            return false;
    if (lists->axis < r->rank - 1 && x->kind == VALUE_RAGGED)
        return folding_refuse_axis(call);
    if (lists->axis < r->rank - 1 &&
        !(value_tensor(swap_with_last(call->g, x->node, lists->axis), x) && ragged_of(cx, *x, r)))
        return false;
    return (lists->offsets = ragged_offsets(cx, r, r->rank - 1)) != NULL;
}

bool axis_lists_end(struct call *call, const struct axis_lists *lists, struct value *result)
{
    return ragged_value(call->cx, &lists->r, result) &&
           (result->kind != VALUE_TENSOR ||
            value_tensor(swap_with_last(call->g, result->node, lists->axis), result));
}
