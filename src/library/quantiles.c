/* Medians and quantiles. The fractions say which ranks are needed, and only those are selected. */
#include <stdlib.h>

#include "array/sort.h"
#include "base/sizes.h"
#include "base/spelling.h"
#include "graph/order.h"
#include "library/call/call.h"
#include "library/folding.h"
#include "tensor/dtypes.h"

/* What becomes of a position between two ranks. Those up to ROUND_CLOSEST take one of the two. */
enum rounding {
    ROUND_DOWN,
    ROUND_UP,
    ROUND_EVEN,
    ROUND_CLOSEST,
    ROUND_AVERAGED_STEP,
    ROUND_HALFWAY,
    ROUND_NOT
};

/* NumPy's methods, with the plotting positions of Hyndman and Fan. */
static const struct method {
    const char *name;
    enum rounding rounding;
    double alpha, beta;
} methods[] = {{"linear", ROUND_NOT, 1, 1},
               {"lower", ROUND_DOWN, 1, 1},
               {"higher", ROUND_UP, 1, 1},
               {"nearest", ROUND_EVEN, 1, 1},
               {"midpoint", ROUND_HALFWAY, 1, 1},
               {"inverted_cdf", ROUND_UP, 0, 1},
               {"averaged_inverted_cdf", ROUND_AVERAGED_STEP, 0, 1},
               {"closest_observation", ROUND_CLOSEST, 0, 1},
               {"interpolated_inverted_cdf", ROUND_NOT, 0, 1},
               {"hazen", ROUND_NOT, 0.5, 0.5},
               {"weibull", ROUND_NOT, 0, 0},
               {"median_unbiased", ROUND_NOT, 1.0 / 3, 1.0 / 3},
               {"normal_unbiased", ROUND_NOT, 0.375, 0.375}};

/* Where a fraction lies among `length` sorted values, counting from 0. */
static double position_of(const struct method *method, double fraction, int64_t length)
{
    double n = (double)length, alpha = method->alpha;
    double at = alpha == 1 ? (n - 1) * fraction
                           : n * fraction + (alpha + fraction * (1 - alpha - method->beta)) - 1;
    switch (method->rounding) {
    case ROUND_DOWN:
        return floor(at);
    case ROUND_UP:
        return ceil(at);
    case ROUND_EVEN:
        return rint(at);
    case ROUND_CLOSEST:
        return rint(at + 1) - 1;
    case ROUND_AVERAGED_STEP:
        return at == floor(at) ? at + 0.5 : ceil(at);
    case ROUND_HALFWAY:
        return (floor(at) + ceil(at)) / 2;
    default:
        return at;
    }
}

/* The values around some positions in each row, with one row for each position. */
struct neighbours {
    struct node *lower, *upper;
    struct node *weight;  /* of the upper, as a column of float64 */
    struct node *highest; /* of the whole row, which is NaN if any is; NULL for integers */
};

static int compare_ranks(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

/* Gives the distinct ranks in order, and turns each of the wanted ones into its place among them.
 */
static struct node *distinct_ranks(struct context *cx, int64_t *wanted, size_t count)
{
    int64_t *ranks = arena_copy(cx->arena, wanted, count * sizeof *wanted, cx->err);
    if (!ranks)
        return NULL;
    qsort(ranks, count, sizeof *ranks, compare_ranks);
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++)
        if (ranks[i] != ranks[distinct - 1])
            ranks[distinct++] = ranks[i];
    for (size_t i = 0; i < count; i++)
        wanted[i] =
            (int64_t *)bsearch(&wanted[i], ranks, distinct, sizeof *ranks, compare_ranks) - ranks;
    return vector_in_memory(cx->graph, DTYPE_I64, (int64_t)distinct, ranks);
}

/* Some columns of a flat matrix, as rows. */
static struct node *columns_of(struct graph *g, struct node *matrix, int64_t rows,
                               const int64_t *columns, int64_t count)
{
    struct layout layout = {{2, {count, rows}},
                            {count == 1 ? *columns : 0, {0, matrix->count / rows}}};
    if (count == 1)
        return graph_view(g, matrix, &layout);
    struct node *column = graph_reshape(g, vector_in_memory(g, DTYPE_I64, count, columns),
                                        &(struct shape){2, {count, 1}});
    struct node *picks =
        graph_binary(g, OP_ADD, graph_view(g, vector_iota(g, matrix->count), &layout), column);
    return graph_reshape(g, vector_gather(g, matrix, vector_flat(g, picks)), &layout.shape);
}

/* The operand has elements. */
static bool find_neighbours(struct context *cx, const struct folding *folding,
                            const double *positions, int64_t count, struct neighbours *found)
{
    struct graph *g = cx->graph;
    int64_t last = folding->length - 1, rows = folding->x->count / folding->length;
    bool has_nans = dtype_is_float(folding->x->dtype);
    int64_t *wanted = arena_alloc(cx->arena, 2 * (size_t)count + 1, sizeof *wanted, cx->err);
    double *weights = arena_alloc(cx->arena, (size_t)count, sizeof *weights, cx->err);
    if (!wanted || !weights)
        return false;
    for (int64_t i = 0; i < count; i++) {
        double at = fmin(fmax(positions[i], 0), (double)last);
        weights[i] = at - floor(at);
        wanted[i] = at < (double)last ? (int64_t)at : last;
        wanted[count + i] = wanted[i] + (weights[i] > 0);
    }
    wanted[2 * count] = last;
    struct node *selected =
        sort_select(cx, vector_flat(g, graph_axes_last(g, folding->x, folding->axes)),
                    offsets_evenly(cx, rows, folding->length),
                    distinct_ranks(cx, wanted, 2 * (size_t)count + has_nans));
    if (!selected)
        return false;
    *found =
        (struct neighbours){columns_of(g, selected, rows, wanted, count),
                            columns_of(g, selected, rows, wanted + count, count),
                            graph_reshape(g, vector_in_memory(g, DTYPE_F64, count, weights),
                                          &(struct shape){2, {count, 1}}),
                            has_nans ? columns_of(g, selected, rows, wanted + 2 * count, 1) : NULL};
    return found->highest || !has_nans;
}

/* NumPy's formulas, where they stay finite: the mean for a median, and otherwise a step from the
 * nearer value. Elsewhere each value is weighted by itself. */
static struct node *interpolate(struct graph *g, const struct neighbours *around, bool is_median)
{
    struct node *a = graph_cast(g, around->lower, DTYPE_F64), *t = around->weight;
    struct node *b = graph_cast(g, around->upper, DTYPE_F64);
    struct node *rest = graph_binary(g, OP_SUBTRACT, graph_number(g, DTYPE_F64, 1), t);
    struct node *gap = graph_binary(g, OP_SUBTRACT, b, a);
    struct node *usual =
        is_median ? graph_with(g, OP_MULTIPLY, graph_binary(g, OP_ADD, a, b), 0.5)
                  : graph_select(
                        g, graph_with(g, OP_LESS, t, 0.5),
                        graph_binary(g, OP_ADD, a, graph_binary(g, OP_MULTIPLY, gap, t)),
                        graph_binary(g, OP_SUBTRACT, b, graph_binary(g, OP_MULTIPLY, gap, rest)));
    struct node *weighted = graph_binary(g, OP_ADD, graph_binary(g, OP_MULTIPLY, a, rest),
                                         graph_binary(g, OP_MULTIPLY, b, t));
    return graph_select(g, graph_binary(g, OP_EQUAL, a, b), a,
                        graph_select(g, formula_is_finite(g, usual), usual, weighted));
}

static struct node *nan_if_any(struct graph *g, const struct neighbours *around, struct node *x)
{
    return around->highest ? graph_select(g, formula_is_nan(g, around->highest),
                                          graph_number_like(g, x, NAN), x)
                           : x;
}

/* Appends the axes that the fold leaves. */
static bool add_kept_axes(struct context *cx, const struct folding *folding, struct shape *shape)
{
    for (int axis = 0; axis < folding->x->shape->rank; axis++) {
        bool folded = folding->axes >> axis & 1;
        if (folded && !folding->keepdims)
            continue;
        if (!check_rank(cx, shape->rank + 1))
            return false;
        shape->extent[shape->rank++] = folded ? 1 : folding->x->shape->extent[axis];
    }
    return true;
}

static bool call_median(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct folding folding;
    struct neighbours around;
    struct shape shape = {0};
    if (call->says_dim) {
        error_set(call->cx->err, "median with dim= is refused: PyTorch's gives the lower of two "
                                 "middle values, and its index");
        return error_hint(call->cx->err, "write median(x, axis=...) for NumPy's, or "
                                         "quantile(x, 0.5, axis=..., method=\"lower\")");
    }
    if (!folding_begin(call, 1, 2, &folding) || !graph_ordered(g, folding.x) ||
        !add_kept_axes(call->cx, &folding, &shape))
        return false;
    enum dtype dtype = dtype_inexact(folding.x->dtype);
    if (folding.x->count == 0)
        return value_tensor(graph_broadcast(g, graph_number(g, dtype, NAN), &shape), result);
    if (!find_neighbours(call->cx, &folding, &(double){(double)(folding.length - 1) / 2}, 1,
                         &around))
        return false;
    struct node *median = graph_cast(g, interpolate(g, &around, true), dtype);
    return value_tensor(graph_reshape(g, nan_if_any(g, &around, median), &shape), result);
}

static const struct method *read_method(struct context *cx, struct value name)
{
    if (name.kind != VALUE_STRING) {
        value_write_refusal(cx, name, "the name of a method");
        return NULL;
    }
    struct spelling spelling = {.word = name.string};
    for (size_t i = 0; i < COUNT_OF(methods); i++) {
        if (strcmp(name.string, methods[i].name) == 0)
            return &methods[i];
        spelling_offer(&spelling, methods[i].name);
    }
    error_set(cx->err, "unknown method \"%s\"", name.string);
    error_hint(cx->err, "the methods are NumPy's, such as \"linear\", \"lower\" and \"nearest\"");
    spelling_hint(&spelling, cx->err);
    return NULL;
}

/* The row's `detail` is the q that stands for the highest value. */
static double *read_positions(struct call *call, struct node *q, const struct method *method,
                              int64_t length)
{
    struct context *cx = call->cx;
    const double *given = vector_force(cx, graph_cast(call->g, q, DTYPE_F64));
    double *positions =
        given ? arena_alloc(cx->arena, (size_t)q->count, sizeof *given, cx->err) : NULL;
    int whole = call->function->detail;
    for (int64_t i = 0; positions && i < q->count; i++) {
        if (!(given[i] >= 0 && given[i] <= whole)) {
            error_set(cx->err, "%s needs a q from 0 to %d, not %.15g", call->entry->name.text,
                      whole, given[i]);
            return NULL;
        }
        positions[i] = position_of(method, given[i] / whole, length);
    }
    return positions;
}

enum { WEIGHTS = 5 };

static bool weigh(struct call *call, struct value *result)
{
    struct argument arguments[WEIGHTS + 2] = {[WEIGHTS + 1].value =
                                                  value_integer(call->function->detail)};
    for (int i = 0; i <= WEIGHTS; i++)
        arguments[i].value = call->arguments[i];
    return call_function(call->cx, "_weighted_quantile", arguments, COUNT_OF(arguments), result);
}

static bool call_quantile(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct folding folding;
    struct neighbours around;
    if (!argument_is_none(call, WEIGHTS))
        return weigh(call, result);
    struct node *q = argument_tensor(call, 1);
    const struct method *method = q ? read_method(call->cx, call->arguments[3]) : NULL;
    if (!method || !folding_begin(call, 2, 4, &folding) || !graph_ordered(g, folding.x))
        return false;
    if (folding.length == 0)
        return error_set(call->cx->err, "%s of nothing is not defined: x has shape %s",
                         call->entry->name.text, shape_text(folding.x->shape).text);
    struct shape shape = *q->shape;
    double *positions = read_positions(call, q, method, folding.length);
    if (!positions || !add_kept_axes(call->cx, &folding, &shape))
        return false;
    bool takes_one = method->rounding <= ROUND_CLOSEST;
    enum dtype dtype = takes_one ? folding.x->dtype : dtype_inexact(folding.x->dtype);
    if (!takes_one && !value_is_number(call->arguments[1]))
        dtype = dtype_promote(dtype, dtype_inexact(q->dtype));
    if (folding.x->count == 0 || q->count == 0)
        return value_tensor(graph_broadcast(g, graph_number(g, dtype, 0), &shape), result);
    if (!find_neighbours(call->cx, &folding, positions, q->count, &around))
        return false;
    struct node *x =
        graph_cast(g, takes_one ? around.lower : interpolate(g, &around, false), dtype);
    return value_tensor(graph_reshape(g, nan_if_any(g, &around, x), &shape), result);
}

#define QUANTILE_PARAMETERS "x, q, axis=None, *, method='linear', keepdims=false, weights=None"

static const struct function rows[] = {
    {"median", "x, axis=None, *, keepdims=false", call_median, 0,
     "The middle value, or the mean of the middle two. NaN if any value is.",
     "median([7, 1, 2, 4])", "3.0"},
    {"quantile", QUANTILE_PARAMETERS, call_quantile, 1,
     "The value at each fraction q of the sorted values, by one of NumPy's methods. Only "
     "'inverted_cdf' takes weights.",
     "quantile([1, 2, 3, 4, 5], [0.25, 0.875])", "[2.0,4.5]"},
    {"percentile", QUANTILE_PARAMETERS, call_quantile, 100, "As quantile, with q from 0 to 100.",
     "percentile([1, 2, 3, 4], 50, method=\"lower\")", "2"},
};

const struct function_group quantile_functions = FUNCTION_GROUP("Quantiles", rows, 0);
