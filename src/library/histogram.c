/* Counting values in bins. */
#include <inttypes.h>

#include "array/bins.h"
#include "base/sizes.h"
#include "graph/exact.h"
#include "graph/order.h"
#include "library/call/call.h"
#include "library/folding.h"
#include "tensor/dtypes.h"
#include "value/number.h"

/* Bins of one width. There are none if their edges were given. */
struct spacing {
    int64_t bins;
    double low, high;
    enum dtype working, dtype; /* in which the edges are computed, and given */
};

/* The edges with these numbers, as np.linspace computes them. A range too wide for the working
 * dtype is halved on the way. */
static struct node *even_edges(struct graph *g, struct spacing spacing, struct node *index)
{
    enum dtype dtype = spacing.working;
    int64_t bins = spacing.bins;
    double low = spacing.low, high = spacing.high;
    double scale = isfinite(dtype == DTYPE_F32 ? (float)high - (float)low : high - low) ? 1 : 2;
    double margin = low == high ? 0.5 : 0;
    struct node *start = graph_number(g, dtype, low / scale - margin);
    struct node *stop = graph_number(g, dtype, high / scale + margin);
    struct node *step =
        graph_with(g, OP_DIVIDE, graph_binary(g, OP_SUBTRACT, stop, start), (double)bins);
    struct node *edges = graph_binary(
        g, OP_ADD, graph_binary(g, OP_MULTIPLY, graph_cast(g, index, dtype), step), start);
    edges = graph_select(g, graph_binary(g, OP_EQUAL, index, graph_integer(g, bins)), stop, edges);
    return graph_cast(g, graph_with(g, OP_MULTIPLY, edges, scale), spacing.dtype);
}

static struct node *read_weights(struct call *call, int index, const struct node *x)
{
    struct node *weights = argument_tensor(call, index);
    if (!weights || shape_equal(weights->shape, x->shape))
        return weights;
    error_set(call->cx->err, "the weights have shape %s, and the values %s",
              shape_text(weights->shape).text, shape_text(x->shape).text);
    return NULL;
}

/* The lowest and highest of x, which has elements, in one pass. */
static bool find_extremes(struct context *cx, struct node *x, struct value *ends)
{
    struct graph *g = cx->graph;
    x = vector_flat(g, x);
    struct node *both[] = {graph_reduce(g, REDUCE_MIN, x, 1), graph_reduce(g, REDUCE_MAX, x, 1)};
    return both[0] && both[1] && run_force(cx->runner, both, 2, RUN_AGAIN, cx->err) &&
           number_force(cx, both[0], &ends[0]) && number_force(cx, both[1], &ends[1]);
}

/* From argument 2, or else from the values. */
static bool read_range(struct call *call, struct node *x, double *range)
{
    struct context *cx = call->cx;
    struct value ends[] = {value_integer(0), value_integer(1)};
    if (argument_is_none(call, 2)) {
        if (x->count > 0 && !find_extremes(cx, x, ends))
            return false;
        range[0] = number_real(ends[0]);
        range[1] = number_real(ends[1]);
        if (isfinite(range[0]) && isfinite(range[1]))
            return true;
        error_set(cx->err, "histogram cannot choose a range, because not all values are finite");
        return error_hint(cx->err, "give range=(low, high), or take x[isfinite(x)]");
    }
    struct node *given = graph_cast(call->g, argument_tensor(call, 2), DTYPE_F64);
    if (given && !shape_equal(given->shape, &(struct shape){1, {2}}))
        return error_set(cx->err, "range must be two numbers, not shape %s",
                         shape_text(given->shape).text);
    const double *numbers = vector_force(cx, given);
    if (!numbers)
        return false;
    memcpy(range, numbers, 2 * sizeof *numbers);
    return (isfinite(range[0]) && isfinite(range[1]) && range[0] <= range[1]) ||
           error_set(cx->err, "range must be finite and must not fall, but is (%.15g, %.15g)",
                     range[0], range[1]);
}

/* Computes the edges, and gives the first that is not so related to the next, or -1. */
static bool find_disorder(struct context *cx, struct node *edges, enum op relation, int64_t *at)
{
    struct graph *g = cx->graph;
    return vector_force(cx, edges) &&
           vector_find(
               cx,
               formula_not(g, graph_binary(g, relation, vector_slice(g, edges, 0, edges->count - 1),
                                           vector_slice(g, edges, 1, edges->count - 1))),
               at);
}

static bool count_by_rule(struct call *call, struct node *x, const double *range, int64_t *bins)
{
    struct argument arguments[] = {{NULL, {VALUE_TENSOR, .node = x}},
                                   {NULL, call->arguments[1]},
                                   {NULL, value_real(range[0])},
                                   {NULL, value_real(range[1])},
                                   {NULL, value_bool(!argument_is_none(call, 2))}};
    struct value count;
    return call_function(call->cx, "_count_bins", arguments, COUNT_OF(arguments), &count) &&
           read_integer(call->cx, count, "bins", bins);
}

static bool edges_of_count(struct call *call, struct node *x, struct node **edges,
                           struct spacing *spacing)
{
    struct context *cx = call->cx;
    int64_t bins = 1, at;
    double range[2];
    bool has_rule = call->arguments[1].kind == VALUE_STRING;
    if (has_rule && !argument_is_none(call, 4))
        return error_set(cx->err, "a rule cannot choose the bins for weights: give their number");
    if (!has_rule && !argument_integer(call, 1, &bins))
        return false;
    if (bins < 1)
        return error_set(cx->err, "bins must be at least 1, not %" PRId64, bins);
    if (!read_range(call, x, range) || (has_rule && !count_by_rule(call, x, range, &bins)))
        return false;
    /* NumPy computes in float32 where the ends are float32. */
    enum dtype dtype = dtype_inexact(x->dtype);
    enum dtype working =
        dtype == DTYPE_F32 && argument_is_none(call, 2) && x->count > 0 ? dtype : DTYPE_F64;
    *spacing = (struct spacing){bins, range[0], range[1], working, dtype};
    *edges = even_edges(call->g, *spacing, vector_iota(call->g, bins + (bins < INT64_MAX)));
    if (!find_disorder(cx, *edges, OP_LESS, &at))
        return false;
    if (at < 0)
        return true;
    error_set(cx->err, "%s cannot tell apart the edges of %" PRId64 " bins from %.15g to %.15g",
              dtype_name(dtype), bins, range[0], range[1]);
    return error_hint(cx->err, "take fewer bins, a wider range or a wider dtype");
}

static bool read_edges(struct call *call, struct node *x, struct node **edges,
                       struct spacing *spacing)
{
    struct context *cx = call->cx;
    int64_t at;
    if (call->arguments[1].kind == VALUE_STRING)
        return edges_of_count(call, x, edges, spacing);
    if (!(*edges = argument_tensor(call, 1)))
        return false;
    if ((*edges)->shape->rank == 0)
        return edges_of_count(call, x, edges, spacing);
    if ((*edges)->shape->rank > 1 || (*edges)->count < 2)
        return error_set(cx->err, "the edges of bins must be a vector of two or more, not shape %s",
                         shape_text((*edges)->shape).text);
    return find_disorder(cx, graph_ordered(call->g, *edges), OP_LESS_EQUAL, &at) &&
           (at < 0 ||
            error_set(cx->err, "the edges of bins must rise, and do not after edge %" PRId64, at));
}

/* About the number of the nearest edge, as a float. It never falls as x rises. */
static struct node *nearest_edge(struct graph *g, struct spacing spacing, struct node *x)
{
    struct node *above = graph_with(g, OP_SUBTRACT, graph_cast(g, x, DTYPE_F64), spacing.low);
    double scale = (double)spacing.bins / (spacing.high - spacing.low);
    return graph_unary(g, OP_RINT, graph_with(g, OP_MULTIPLY, above, scale));
}

/* The bin of each value that is inside the edges. If every edge is its own nearest, a value's
 * nearest is one of the two around it, which spares the search. */
static struct node *find_bins(struct context *cx, struct node *x, struct node *inside,
                              struct node *edges, struct spacing spacing)
{
    struct graph *g = cx->graph;
    int64_t bins = edges->count - 1, stray = 0;
    struct node *numbers = graph_cast(g, vector_iota(g, bins + 1), DTYPE_F64);
    if (spacing.bins > 0 &&
        !vector_find(
            cx, formula_not(g, graph_binary(g, OP_EQUAL, nearest_edge(g, spacing, edges), numbers)),
            &stray))
        return NULL;
    if (stray >= 0)
        return graph_search(g, vector_slice(g, edges, 1, bins - 1), x, SEARCH_RIGHT);
    struct node *near =
        graph_select(g, inside, nearest_edge(g, spacing, x), graph_number(g, DTYPE_F64, 0));
    near = graph_cast(g, near, DTYPE_I64);
    struct node *before =
        graph_binary(g, OP_OR, graph_binary(g, OP_LESS, x, even_edges(g, spacing, near)),
                     graph_binary(g, OP_EQUAL, near, graph_integer(g, bins)));
    return graph_binary(g, OP_SUBTRACT, near, graph_cast(g, before, DTYPE_I64));
}

/* The bin of each value, or the number of bins for one outside them. */
static struct node *bin_numbers(struct context *cx, struct node *x, struct node *edges,
                                struct spacing spacing)
{
    struct graph *g = cx->graph;
    int64_t bins = edges->count - 1;
    enum dtype dtype = dtype_promote(x->dtype, edges->dtype);
    x = graph_cast(g, x, dtype);
    edges = graph_cast(g, edges, dtype);
    struct node *inside =
        graph_binary(g, OP_AND, graph_binary(g, OP_LESS_EQUAL, vector_slice(g, edges, 0, 1), x),
                     graph_binary(g, OP_LESS_EQUAL, x, vector_slice(g, edges, bins, 1)));
    return inside ? graph_select(g, inside, find_bins(cx, x, inside, edges, spacing),
                                 graph_integer(g, bins))
                  : NULL;
}

static struct node *density_of(struct graph *g, struct node *counts, struct node *edges)
{
    if (!counts)
        return NULL;
    enum dtype dtype = dtype_promote(counts->dtype, DTYPE_F64);
    struct node *widths = offsets_lengths(g, graph_cast(g, edges, dtype_inexact(edges->dtype)));
    counts = graph_cast(g, counts, dtype);
    return graph_binary(g, OP_DIVIDE,
                        graph_binary(g, OP_DIVIDE, counts, graph_cast(g, widths, dtype)),
                        graph_reduce(g, REDUCE_SUM, counts, 1));
}

/* Where no dtype holds both the values and the edges, puts the numbers of their bins in their
 * place. */
static bool keep_exact(struct context *cx, struct node **x, struct node **edges)
{
    struct graph *g = cx->graph;
    int64_t bins = (*edges)->count - 1;
    if (dtype_promote((*x)->dtype, (*edges)->dtype) < DTYPE_F16 ||
        !(graph_may_round(*x) || graph_may_round(*edges)))
        return true;
    struct argument arguments[] = {{0}, {0}, {"side", {VALUE_STRING, .string = "right"}}};
    struct value after;
    if (!value_tensor(vector_slice(g, *edges, 0, bins), &arguments[0].value) ||
        !value_tensor(*x, &arguments[1].value) ||
        !call_function(cx, "searchsorted", arguments, COUNT_OF(arguments), &after))
        return false;
    struct node *last = graph_reshape(g, vector_slice(g, *edges, bins, 1), &(struct shape){0});
    *x =
        graph_select(g, graph_compare(g, OP_LESS_EQUAL, *x, last), after.node, graph_integer(g, 0));
    *edges = graph_with(g, OP_ADD, vector_iota(g, bins + 1), 1);
    return *x && *edges;
}

static bool call_histogram(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    struct graph *g = call->g;
    struct node *x = graph_ordered(g, argument_tensor(call, 0)), *edges = NULL;
    struct spacing spacing = {0};
    bool density = false;
    if (!x || (!argument_is_none(call, 3) && !argument_flag(call, 3, &density)) ||
        !read_edges(call, x, &edges, &spacing))
        return false;
    struct node *bounds = edges;
    if (spacing.bins == 0 && !keep_exact(cx, &x, &bounds))
        return false;
    struct node *counts = graph_count(g, x, bounds, edges->count - 1);
    if (!argument_is_none(call, 4)) {
        struct node *weights = read_weights(call, 4, x);
        if (!weights)
            return false;
        counts = folding_total(
            cx, bins_sum(cx, weights, bin_numbers(cx, x, bounds, spacing), edges->count - 1),
            weights->dtype, DTYPE_COUNT);
    }
    return list_of_results(
        cx, (struct node *[]){density ? density_of(g, counts, edges) : counts, edges}, 2, result);
}

static bool call_bincount(struct call *call, struct value *result)
{
    struct context *cx = call->cx;
    struct node *x = argument_tensor(call, 0);
    struct value ends[] = {value_integer(0), value_integer(-1)};
    int64_t bins;
    if (!x || !argument_integer(call, 2, &bins))
        return false;
    if (x->shape->rank != 1 || (x->dtype >= DTYPE_F16 && x->count > 0))
        return error_set(cx->err, "bincount takes a vector of integers, not %s of shape %s",
                         dtype_name(x->dtype), shape_text(x->shape).text);
    if (bins < 0)
        return error_set(cx->err, "minlength must not be negative, but is %" PRId64, bins);
    if (x->count > 0 && !find_extremes(cx, x, ends))
        return false;
    if (ends[0].integer < 0)
        return error_set(cx->err, "bincount cannot count the negative value %s",
                         integer_text(ends[0].integer).text);
    if (ends[1].integer >= bins)
        bins = ends[1].integer < INT64_MAX ? (int64_t)ends[1].integer + 1 : INT64_MAX;
    if (argument_is_none(call, 1))
        return value_tensor(graph_count(call->g, x, vector_iota(call->g, 0), bins), result);
    /* float32 is summed in float64 as it is. */
    struct node *weights = read_weights(call, 1, x);
    if (weights && weights->dtype != DTYPE_F32)
        weights = graph_cast(call->g, weights, DTYPE_F64);
    return value_tensor(bins_sum(cx, weights, x, bins), result);
}

static const struct function rows[] = {
    {"histogram", "x, bins=10, range=None, density=false, weights=None", call_histogram, 0,
     "The count in each bin, and the edges. `bins` is their number, the edges, or one of NumPy's "
     "rules, such as 'auto'. The last bin includes its upper edge.",
     "histogram([1, 2, 2, 5], 2)", "[[3,1],[1.0,3.0,5.0]]"},
    {"bincount", "x, weights=None, minlength=0", call_bincount, 0,
     "How often each integer from 0 on occurs, or the sum of its weights.", "bincount([0, 3, 3])",
     "[1,0,0,2]"},
};

const struct function_group histogram_functions = FUNCTION_GROUP("Histograms", rows, 0);
