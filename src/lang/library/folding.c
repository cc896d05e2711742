/* The beginning and the end of every reduction. */
#include "lang/library/folding.h"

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
    folding->skips_nan = (call->function->detail & SKIPS_NAN) && folding->x->dtype >= DTYPE_F16;
    return true;
}

struct node *folding_operand(const struct folding *folding, double stand_in)
{
    struct graph *g = folding->g;
    struct node *x = folding->x;
    return folding->skips_nan
               ? graph_select(g, formula_is_nan(g, x), graph_number_like(g, x, stand_in), x)
               : x;
}

struct node *folding_count(const struct folding *folding)
{
    struct graph *g = folding->g;
    if (!folding->skips_nan)
        return graph_number(g, DTYPE_F64, (double)folding->length);
    struct node *present = graph_binary(g, OP_EQUAL, folding->x, folding->x);
    return graph_cast(g, folding_reduce(folding, REDUCE_SUM, present), DTYPE_F64);
}

bool folding_end(const struct folding *folding, struct node *folded, enum dtype dtype,
                 struct value *result)
{
    if (!(folded = graph_cast(folding->g, folded, dtype)))
        return false;
    struct shape shape = {0};
    for (int axis = 0; axis < folded->shape->rank; axis++)
        if (folding->keepdims || !(folding->axes >> axis & 1))
            shape.extent[shape.rank++] = folded->shape->extent[axis];
    return value_tensor(graph_reshape(folding->g, folded, &shape), result);
}
