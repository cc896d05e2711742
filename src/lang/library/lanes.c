/* The beginning and the end of a sort or a scan. */
#include "lang/library/lanes.h"

struct node *lanes_swap(struct graph *g, struct node *x, int axis)
{
    return x ? graph_swap_axes(g, x, axis, x->shape->rank - 1) : NULL;
}

bool lanes_begin(struct call *call, struct lanes *lanes)
{
    struct context *cx = call->cx;
    struct value *x = call->arguments;
    struct ragged *r = &lanes->r;
    bool flattens = argument_is_none(call, 1);
    lanes->axis = 0;
    if (!convert_to_array(cx, x) ||
        (flattens && x->kind == VALUE_TENSOR && !value_tensor(vector_flat(call->g, x->node), x)) ||
        !ragged_of(cx, *x, r) || (!flattens && !argument_axis(call, 1, r->rank, &lanes->axis)))
        return false;
    while (flattens && r->rank > 1)
        if (!ragged_flatten(cx, r, 1))
            return false;
    if (lanes->axis < r->rank - 1 && x->kind == VALUE_RAGGED)
        return folding_refuse_axis(call);
    if (lanes->axis < r->rank - 1 &&
        !(value_tensor(lanes_swap(call->g, x->node, lanes->axis), x) && ragged_of(cx, *x, r)))
        return false;
    return (lanes->offsets = ragged_offsets(cx, r, r->rank - 1)) != NULL;
}

bool lanes_end(struct call *call, const struct lanes *lanes, struct value *result)
{
    return ragged_value(call->cx, &lanes->r, result) &&
           (result->kind != VALUE_TENSOR ||
            value_tensor(lanes_swap(call->g, result->node, lanes->axis), result));
}
