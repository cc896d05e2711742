/* Sorts and scans, which run along each list of one axis. */
#include "lang/library/folding.h"

/* The lists to run along. A dense tensor has its axis exchanged with the last. */
struct lanes {
    struct ragged r;
    struct node *offsets;
    int axis;
};

static struct node *swap_last(struct graph *g, struct node *x, int axis)
{
    struct layout plain = layout_contiguous(x->shape), swapped = plain;
    const int from[] = {axis, x->shape->rank - 1};
    for (int i = 0; i < 2; i++) {
        swapped.shape.extent[from[i]] = plain.shape.extent[from[!i]];
        swapped.access.stride[from[i]] = plain.access.stride[from[!i]];
    }
    return graph_view(g, x, &swapped);
}

static bool begin_lanes(struct call *call, struct lanes *lanes)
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
        !(value_tensor(swap_last(call->g, x->node, lanes->axis), x) && ragged_of(cx, *x, r)))
        return false;
    return (lanes->offsets = ragged_offsets(cx, r, r->rank - 1)) != NULL;
}

static bool end_lanes(struct call *call, const struct lanes *lanes, struct value *result)
{
    return ragged_value(call->cx, &lanes->r, result) &&
           (result->kind != VALUE_TENSOR ||
            value_tensor(swap_last(call->g, result->node, lanes->axis), result));
}

/* A second stable sort puts the missing values last. Gives positions among all values. */
static struct node *order_with_missing(struct graph *g, const struct lanes *lanes,
                                       struct node *present, struct node *starts, bool descending)
{
    struct node *x = lanes->r.values;
    x = graph_select(g, present, x, graph_number_like(g, x, 0));
    struct node *first = graph_sort_lists(g, PRIMITIVE_ARGSORT, x, lanes->offsets, descending);
    first = graph_binary(g, OP_ADD, first, starts);
    struct node *second = graph_sort_lists(g, PRIMITIVE_ARGSORT, vector_gather(g, present, first),
                                           lanes->offsets, true);
    return vector_gather(g, first, graph_binary(g, OP_ADD, second, starts));
}

static bool call_sort(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    enum primitive_kind kind = (enum primitive_kind)call->function->detail;
    struct lanes lanes;
    bool descending, stable;
    if (call->says_dim && kind == PRIMITIVE_SORT) {
        error_set(call->cx->err, "sort with dim= is refused: PyTorch's gives values and indices");
        return error_hint(call->cx->err,
                          "write sort(x, axis=...) for the values, and argsort for the indices");
    }
    if (!argument_flag(call, 2, &descending) || !argument_flag(call, 3, &stable) ||
        !begin_lanes(call, &lanes))
        return false;
    struct level *last = ragged_last(&lanes.r);
    if (!last->present) {
        lanes.r.values = graph_sort_lists(g, kind, lanes.r.values, lanes.offsets, descending);
        return end_lanes(call, &lanes, result);
    }
    struct node *starts = vector_repeat(g, offsets_starts(g, lanes.offsets), lanes.offsets);
    struct node *order = order_with_missing(g, &lanes, last->present, starts, descending);
    if (kind == PRIMITIVE_SORT)
        return ragged_take(call->cx, &lanes.r, lanes.r.rank - 1, order, lanes.offsets, last->length,
                           false) &&
               end_lanes(call, &lanes, result);
    last->present = NULL;
    lanes.r.values = graph_binary(g, OP_SUBTRACT, order, starts);
    return end_lanes(call, &lanes, result);
}

static bool call_scan(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    enum reducer reducer = (enum reducer)call->function->detail;
    enum dtype dtype = DTYPE_COUNT;
    struct lanes lanes;
    if (!argument_dtype(call, 2, &dtype) || !begin_lanes(call, &lanes))
        return false;
    struct node *x = lanes.r.values, *present = ragged_last(&lanes.r)->present;
    /* Adding -0 changes nothing, not even the sign of a zero. */
    if (present)
        x = graph_select(g, present, x, graph_number_like(g, x, reducer == REDUCE_PROD ? 1 : -0.0));
    struct node *totals = graph_scan_lists(
        g, reducer, dtype == DTYPE_COUNT ? x : graph_cast(g, x, dtype), lanes.offsets);
    lanes.r.values = folding_total(call->cx, totals, lanes.r.values->dtype, dtype);
    return end_lanes(call, &lanes, result);
}

#define SORT_PARAMETERS "x, axis=-1, *, descending=false, stable=true"

static const struct function rows[] = {
    {"sort", SORT_PARAMETERS, call_sort, PRIMITIVE_SORT,
     "Sort along an axis, always stably. NaN is the largest value, and missing values go last.",
     "sort([[3, 1, 2], [5, 4]])", "[[1,2,3],[4,5]]"},
    {"argsort", SORT_PARAMETERS, call_sort, PRIMITIVE_ARGSORT, "The positions that would sort x.",
     "argsort([3, 1, 2], descending=true)", "[0,2,1]"},
    {"cumsum cumulative_sum", "x, axis=None, dtype=None", call_scan, REDUCE_SUM,
     "The running sum, taken in 64 bits. Without an axis, x is flattened.",
     "cumsum([[1, 2], [3]], axis=1)", "[[1,3],[3]]"},
    {"cumprod cumulative_prod", "x, axis=None, dtype=None", call_scan, REDUCE_PROD,
     "The running product. Floats overflow only where the true product does.", "cumprod([2, 3, 4])",
     "[2,6,24]"},
};

const struct function_group order_functions = FUNCTION_GROUP("Sorts and scans", rows, false);
