/* Running sums, products and extremes. */
#include <inttypes.h>

#include "library/axis_lists.h"
#include "value/number.h"

/* A step of a product is long, so fewer columns than this are faster as lists, on all threads. */
enum { PRODUCT_COLUMNS_MIN = 16 };

/* Stretches a scalar to x's shape, but for an extent of 1 on the axis. */
static struct node *slab_like(struct graph *g, struct node *scalar, const struct node *x, int axis)
{
    struct shape shape = *x->shape;
    shape.extent[axis] = 1;
    return graph_broadcast(g, scalar, &shape);
}

static bool put_initial(struct call *call, int axis, double initial, struct value *result)
{
    struct graph *g = call->g;
    struct node *x = convert_to_tensor(call->cx, *result);
    if (!x)
        return false;
    struct node *parts[] = {slab_like(g, graph_number_like(g, x, initial), x, axis), x};
    return value_tensor(graph_concat(g, parts, 2, axis), result);
}

/* Makes each list that is present one longer. */
static bool put_initials(struct context *cx, struct axis_lists *lists, double initial)
{
    struct graph *g = cx->graph;
    struct ragged *r = &lists->r;
    struct level *last = ragged_last(r);
    struct node *present = r->rank > 1 ? last[-1].present : NULL;
    struct node *added = present ? graph_cast(g, present, DTYPE_I64) : graph_integer(g, 1);
    struct node *offsets =
        offsets_of_lengths(cx, graph_binary(g, OP_ADD, offsets_lengths(g, lists->offsets), added));
    struct node *is_first = graph_with(g, OP_EQUAL, offsets_positions(g, offsets, NULL), 0);
    struct node *starts = graph_with(g, OP_SUBTRACT, offsets_starts(g, lists->offsets), 1);
    if (!r->values || !is_first || !starts ||
        !ragged_take(cx, r, r->rank - 1, offsets_positions(g, offsets, starts), offsets,
                     last->length == LENGTH_VARIES ? LENGTH_VARIES : last->length + 1, false))
        return false;
    r->values = graph_select(g, is_first, graph_number_like(g, r->values, initial), r->values);
    return !last->present || (last->present = graph_binary(g, OP_OR, last->present, is_first));
}

/* Finds the axis of a dense tensor whose columns are best scanned where they lie, or else -1. Lists
 * would take a transposed copy on each side, unless the tensor is a transpose itself. */
static bool find_down_axis(struct call *call, int *axis)
{
    struct value *x = call->arguments;
    int named;
    *axis = -1;
    if (!convert_to_array(call->cx, x))
        return false;
    if (x->kind != VALUE_TENSOR || x->node->count == 0 || argument_is_none(call, 1))
        return true;
    const struct shape *shape = x->node->shape;
    int64_t least = call->function->detail == REDUCE_PROD ? PRODUCT_COLUMNS_MIN : 2;
    struct node *swapped;
    if (!argument_axis(call, 1, shape->rank, &named) ||
        !(swapped = swap_with_last(call->g, x->node, named)))
        return false;
    if (shape_count_between(shape, named + 1, shape->rank) >= least && swapped->kind == NODE_VIEW)
        *axis = named;
    return true;
}

static bool scan_columns(struct call *call, int axis, enum dtype dtype, struct value *result)
{
    struct graph *g = call->g;
    struct node *x = call->arguments[0].node;
    struct node *totals =
        graph_scan_down(g, (enum reducer)call->function->detail,
                        dtype == DTYPE_COUNT ? x : graph_convert(g, x, dtype), axis);
    return value_tensor(folding_total(call->cx, totals, x->dtype, dtype), result);
}

static bool call_scan(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    enum reducer reducer = (enum reducer)call->function->detail;
    enum dtype dtype = DTYPE_COUNT;
    struct axis_lists lists;
    bool has_initial;
    int down;
    if (!argument_dtype(call, 2, &dtype) || !argument_flag(call, 3, &has_initial) ||
        !find_down_axis(call, &down))
        return false;
    if (down >= 0)
        return scan_columns(call, down, dtype, result) &&
               (!has_initial || put_initial(call, down, reducer == REDUCE_PROD, result));
    if (!axis_lists_begin(call, &lists))
        return false;
    struct node *x = lists.r.values, *present = ragged_last(&lists.r)->present;
    /* Adding -0 changes nothing, not even the sign of a zero. */
    if (present)
        x = graph_select(g, present, x, graph_number_like(g, x, reducer == REDUCE_PROD ? 1 : -0.0));
    struct node *totals = graph_scan_lists(
        g, reducer, dtype == DTYPE_COUNT ? x : graph_convert(g, x, dtype), lists.offsets);
    lists.r.values = folding_total(call->cx, totals, lists.r.values->dtype, dtype);
    if (has_initial && call->arguments[0].kind == VALUE_RAGGED)
        return put_initials(call->cx, &lists, reducer == REDUCE_PROD) &&
               axis_lists_end(call, &lists, result);
    return axis_lists_end(call, &lists, result) &&
           (!has_initial || put_initial(call, lists.axis, reducer == REDUCE_PROD, result));
}

#define SCAN_PARAMETERS "x, axis=None, dtype=None, *, include_initial=false"

static const struct function rows[] = {
    {"cumsum cumulative_sum", SCAN_PARAMETERS, call_scan, REDUCE_SUM,
     "The running sum, taken in 64 bits. Without an axis, x is flattened.",
     "cumsum([[1, 2], [3]], axis=1)", "[[1,3],[3]]"},
    {"cumprod cumulative_prod", SCAN_PARAMETERS, call_scan, REDUCE_PROD,
     "The running product. Floats overflow only where the true product does.", "cumprod([2, 3, 4])",
     "[2,6,24]"},
    {"_running_min", SCAN_PARAMETERS, call_scan, REDUCE_MIN},
    {"_running_max", SCAN_PARAMETERS, call_scan, REDUCE_MAX},
};

const struct function_group scan_functions = FUNCTION_GROUP("Scans", rows, 0);
