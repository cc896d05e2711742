/* Means, spreads, norms and softmax. All accumulate in float64. */
#include "library/folding.h"
#include "value/number.h"

/* Casts the operand to the dtype that was asked for, and gives the dtype of the result. */
static bool begin_average(struct call *call, int keepdims, struct folding *f, enum dtype *dtype)
{
    if (!folding_begin_ragged(call, 1, keepdims, false, f))
        return false;
    *dtype = dtype_inexact(f->x->dtype);
    if (!argument_dtype(call, 2, dtype))
        return false;
    if (*dtype < DTYPE_F16)
        return error_set(call->cx->err, "the dtype of %s must be a float",
                         function_name(call->function).text);
    return (f->x = graph_convert(f->g, f->x, *dtype)) != NULL;
}

static bool call_mean(struct call *call, struct value *result)
{
    struct folding f;
    enum dtype dtype;
    if (!begin_average(call, 3, &f, &dtype))
        return false;
    struct graph *g = f.g;
    struct node *total = folding_reduce(&f, REDUCE_SUM, folding_operand(&f, 0)),
                *count = folding_count(&f);
    struct node *mean = graph_binary(g, OP_DIVIDE, graph_unary(g, OP_REAL, total), count);
    if (dtype_is_complex(dtype))
        mean = graph_binary(g, OP_COMPLEX, mean,
                            graph_binary(g, OP_DIVIDE, graph_unary(g, OP_IMAG, total), count));
    return folding_end(&f, mean, dtype, result);
}

enum { VARIANCE, STANDARD_DEVIATION };

static bool read_correction(struct call *call, double *correction)
{
    enum { DDOF = 3, CORRECTION = 4 };
    struct error *err = call->cx->err;
    struct value number;
    if (call->given[DDOF] && call->given[CORRECTION])
        return error_set(err, "ddof and correction are the same thing: give only one");
    if (call->says_dim && !call->given[DDOF] && !call->given[CORRECTION]) {
        error_set(err,
                  "%s with dim= needs ddof or correction: PyTorch divides by n - 1, NumPy by n",
                  function_name(call->function).text);
        return error_hint(err, "add ddof=1 for PyTorch's result, or write axis= for NumPy's");
    }
    if (!argument_real(call, call->given[CORRECTION] ? CORRECTION : DDOF, &number))
        return false;
    *correction = number_real(number);
    return true;
}

static bool call_spread(struct call *call, struct value *result)
{
    struct folding f;
    enum dtype dtype;
    double correction;
    if (!begin_average(call, 5, &f, &dtype) || !read_correction(call, &correction))
        return false;
    struct graph *g = f.g;
    struct node *x = f.x, *nan = graph_number(g, dtype_real(dtype), NAN);
    if (f.skips_nan && dtype_is_complex(dtype))
        x = graph_select(g, formula_is_nan(g, x), graph_binary(g, OP_COMPLEX, nan, nan), x);
    struct node *squares =
        folding_reduce(&f, f.skips_nan ? REDUCE_NAN_DEVIATION : REDUCE_DEVIATION, x);
    struct node *count = folding_count(&f);
    struct node *freedom =
        graph_with(g, OP_MAXIMUM, graph_with(g, OP_SUBTRACT, count, correction), 0);
    struct node *spread = graph_binary(g, OP_DIVIDE, squares, freedom);
    if (f.skips_nan)
        spread = graph_select(g, graph_truth(g, freedom), spread, graph_number(g, DTYPE_F64, NAN));
    if ((call->function->detail & ~SKIPS_NAN) == STANDARD_DEVIATION)
        spread = graph_unary(g, OP_SQRT, spread);
    return folding_end(&f, spread, dtype_real(dtype), result);
}

static struct node *root_of_squares(const struct folding *f, struct node *x)
{
    return graph_unary(f->g, OP_SQRT,
                       folding_reduce(f, REDUCE_SUM, graph_binary(f->g, OP_MULTIPLY, x, x)));
}

/* The squares of float64 can leave its range, so huge and tiny magnitudes are summed apart,
 * scaled by a power of two, in the same pass. */
static struct node *wide_euclidean_norm(const struct folding *f, struct node *magnitude)
{
    const double bound = 0x1p450, scale = 0x1p600;
    struct graph *g = f->g;
    struct node *zero = graph_number(g, DTYPE_F64, 0);
    struct node *huge = graph_binary(g, OP_LESS, graph_number(g, DTYPE_F64, bound), magnitude);
    struct node *tiny = graph_with(g, OP_LESS, magnitude, 1 / bound);
    struct node *middle =
        root_of_squares(f, graph_select(g, graph_binary(g, OP_OR, huge, tiny), zero, magnitude));
    struct node *high =
        graph_with(g, OP_MULTIPLY, graph_select(g, huge, magnitude, zero), 1 / scale);
    struct node *low = graph_with(g, OP_MULTIPLY, graph_select(g, tiny, magnitude, zero), scale);
    high = graph_with(g, OP_MULTIPLY, root_of_squares(f, high), scale);
    low = graph_with(g, OP_MULTIPLY, root_of_squares(f, low), 1 / scale);
    struct node *norm = graph_binary(g, OP_HYPOT, high, graph_binary(g, OP_HYPOT, middle, low));
    return graph_select(g, formula_is_nan(g, middle), middle, norm);
}

static struct node *root_of_powers(const struct folding *f, struct node *x, double order)
{
    struct node *powers = folding_reduce(f, REDUCE_SUM, graph_with(f->g, OP_POW, x, order));
    return graph_with(f->g, OP_POW, powers, 1 / order);
}

/* High powers can leave the range, so they are taken relative to the magnitude that dominates. */
static struct node *scaled_norm(const struct folding *f, struct node *magnitude, double order)
{
    struct graph *g = f->g;
    struct node *unit = folding_reduce(f, order > 0 ? REDUCE_MAX : REDUCE_MIN, magnitude);
    struct node *finite = formula_is_finite(g, unit);
    struct node *usable = graph_binary(g, OP_AND, finite, graph_truth(g, unit));
    unit = graph_select(g, usable, unit, graph_number(g, DTYPE_F64, 1));
    struct node *relative = root_of_powers(f, graph_binary(g, OP_DIVIDE, magnitude, unit), order);
    return graph_binary(g, OP_MULTIPLY, relative, unit);
}

static struct node *vector_norm(const struct folding *f, double order)
{
    struct graph *g = f->g;
    struct node *wide = graph_cast(g, f->x, dtype_is_complex(f->x->dtype) ? DTYPE_C128 : DTYPE_F64);
    struct node *magnitude = graph_unary(g, OP_ABS, wide);
    if (order == 2 && dtype_real(f->x->dtype) == DTYPE_F64)
        return wide_euclidean_norm(f, magnitude);
    if (order == 2)
        return root_of_squares(f, dtype_is_complex(f->x->dtype) ? magnitude : wide);
    if (isinf(order))
        return folding_reduce(f, order > 0 ? REDUCE_MAX : REDUCE_MIN, magnitude);
    if (order == 0 || order == 1)
        return folding_reduce(f, REDUCE_SUM, order == 0 ? graph_truth(g, magnitude) : magnitude);
    return fabs(order) > 1 ? scaled_norm(f, magnitude, order) : root_of_powers(f, magnitude, order);
}

enum { VECTOR_NORM, NORM };

static bool call_norm(struct call *call, struct value *result)
{
    struct folding f;
    struct value order = value_integer(2);
    if (!folding_begin(call, 2, 3, &f))
        return false;
    if (call->function->detail == NORM && !argument_is_none(call, 1) &&
        __builtin_popcount(f.axes) > 1) {
        error_set(call->cx->err,
                  "norm with an ord over several axes is refused: NumPy's would be a matrix norm");
        return error_hint(call->cx->err,
                          "write vector_norm(x, ord=...), or leave ord out for the Frobenius norm");
    }
    if (!argument_is_none(call, 1) && !argument_real(call, 1, &order))
        return false;
    if (f.length == 0 && number_real(order) == -INFINITY)
        return error_set(call->cx->err, "the smallest magnitude of nothing has no value");
    return folding_end(&f, vector_norm(&f, number_real(order)),
                       dtype_real(dtype_inexact(f.x->dtype)), result);
}

/* Gives the operand as float32 or wider. */
static bool widen_operand(struct call *call, const struct folding *f, struct node **x)
{
    if (dtype_is_complex(f->x->dtype))
        return error_set(call->cx->err, "%s is not defined for complex numbers",
                         function_name(call->function).text);
    return (*x = graph_widen(f->g, graph_cast(f->g, f->x, dtype_inexact(f->x->dtype)))) != NULL;
}

enum { SOFTMAX, LOG_SOFTMAX };

/* A missing value weighs nothing, as -inf does. */
static bool begin_ragged_softmax(struct call *call, struct ragged *r, struct folding *f,
                                 struct node **x)
{
    int axis;
    if (!argument_ragged(call, 0, r) || !argument_axis(call, 1, r->rank, &axis))
        return false;
    if (axis != r->rank - 1) {
        folding_refuse_axis(call);
        return false;
    }
    *f = (struct folding){call->g, r->values, .groups.offsets = ragged_offsets(call->cx, r, axis)};
    struct node *present = ragged_last(r)->present;
    return f->groups.offsets && widen_operand(call, f, x) &&
           (!present ||
            (*x = graph_select(f->g, present, *x, graph_number_like(f->g, *x, -INFINITY))));
}

/* One value for each row, ready to meet the row's elements. */
static struct node *for_elements(const struct folding *f, struct node *x)
{
    return f->groups.offsets ? vector_repeat(f->g, x, f->groups.offsets) : x;
}

/* log(sum(exp(shifted))) as float64, where each row's largest is 0. That one's 1 stays out of the
 * sum, where it would swallow the small terms. */
static struct node *log_of_total(const struct folding *f, struct node *shifted)
{
    struct graph *g = f->g;
    struct node *is_peak = graph_with(g, OP_EQUAL, shifted, 0);
    struct node *rest = folding_reduce(f, REDUCE_SUM,
                                       graph_select(g, is_peak, graph_number_like(g, shifted, 0),
                                                    graph_unary(g, OP_EXP, shifted)));
    struct node *peaks = graph_cast(g, folding_reduce(f, REDUCE_SUM, is_peak), DTYPE_F64);
    return graph_unary(g, OP_LOG1P,
                       graph_binary(g, OP_ADD, rest, graph_with(g, OP_SUBTRACT, peaks, 1)));
}

/* Subtracting the maximum first keeps exp() from overflowing. */
static bool call_softmax(struct call *call, struct value *result)
{
    struct folding f = {0};
    struct node *x = NULL;
    struct ragged r;
    bool is_ragged = call->function->detail == SOFTMAX && argument_is_ragged(call, 0);
    if (is_ragged ? !begin_ragged_softmax(call, &r, &f, &x)
                  : !folding_begin(call, 1, -1, &f) || !widen_operand(call, &f, &x))
        return false;
    struct graph *g = f.g;
    struct node *shifted =
        graph_binary(g, OP_SUBTRACT, x, for_elements(&f, folding_reduce(&f, REDUCE_MAX, x)));
    if (call->function->detail == LOG_SOFTMAX) {
        struct node *logarithm = graph_cast(g, log_of_total(&f, shifted), x->dtype);
        return folding_end(&f, graph_binary(g, OP_SUBTRACT, shifted, logarithm),
                           dtype_inexact(f.x->dtype), result);
    }
    struct node *weight = graph_unary(g, OP_EXP, shifted),
                *total = folding_reduce(&f, REDUCE_SUM, weight);
    struct node *inverse = graph_binary(g, OP_DIVIDE, graph_number(g, DTYPE_F64, 1), total);
    struct node *share =
        graph_binary(g, OP_MULTIPLY, weight, for_elements(&f, graph_cast(g, inverse, x->dtype)));
    if (!is_ragged)
        return folding_end(&f, share, dtype_inexact(f.x->dtype), result);
    r.values = graph_cast(g, share, dtype_inexact(f.x->dtype));
    return ragged_value(call->cx, &r, result);
}

static bool call_logsumexp(struct call *call, struct value *result)
{
    struct folding f;
    struct node *x;
    if (!folding_begin(call, 1, 2, &f) || !widen_operand(call, &f, &x))
        return false;
    struct graph *g = f.g;
    struct node *peak = folding_reduce(&f, REDUCE_MAX, x);
    peak = graph_select(g, formula_is_finite(g, peak), peak, graph_number_like(g, peak, 0));
    struct node *logarithm = log_of_total(&f, graph_binary(g, OP_SUBTRACT, x, peak));
    return folding_end(&f, graph_binary(g, OP_ADD, logarithm, graph_cast(g, peak, DTYPE_F64)),
                       dtype_inexact(f.x->dtype), result);
}

#define MEAN_PARAMETERS "x, axis=None, dtype=None, *, keepdims=false"
#define SPREAD_PARAMETERS "x, axis=None, dtype=None, *, ddof=0, correction=None, keepdims=false"

static const struct function rows[] = {
    {"mean", MEAN_PARAMETERS, call_mean, 0, "The mean. Of nothing it is NaN.", "mean([1, 2, 6])",
     "3.0"},
    {"var", SPREAD_PARAMETERS, call_spread, VARIANCE,
     "The variance, divided by n - ddof. It does not cancel for data far from zero.",
     "var([1, 3] + 1e15)", "1.0"},
    {"std", SPREAD_PARAMETERS, call_spread, STANDARD_DEVIATION, "The square root of `var`.",
     "std([1, 3, 5], ddof=1)", "2.0"},
    {"nanmean", MEAN_PARAMETERS, call_mean, SKIPS_NAN, "The mean without the NaNs.",
     "nanmean([1, nan, 3])", "2.0"},
    {"nanvar", SPREAD_PARAMETERS, call_spread, VARIANCE | SKIPS_NAN,
     "The variance without the NaNs.", "nanvar([1, nan, 5])", "4.0"},
    {"nanstd", SPREAD_PARAMETERS, call_spread, STANDARD_DEVIATION | SKIPS_NAN,
     "The standard deviation without the NaNs.", "nanstd([1, nan, 5])", "2.0"},
    {"vector_norm", "x, ord=2, axis=None, keepdims=false", call_norm, VECTOR_NORM,
     "sum(abs(x) ** ord) ** (1 / ord). An ord of 0 counts, and inf and -inf give the extremes.",
     "vector_norm([3, -4], ord=1)", "7.0"},
    {"norm", "x, ord=None, axis=None, keepdims=false", call_norm, NORM,
     "As `vector_norm`, but an ord over several axes is refused.", "norm([3, -4])", "5.0"},
    {"logsumexp", "x, axis=None, keepdims=false", call_logsumexp, 0,
     "log(sum(exp(x))), without overflow on the way.", "logsumexp([1000, -inf])", "1000.0"},
    {"softmax", "x, axis=-1", call_softmax, SOFTMAX,
     "exp(x) / sum(exp(x)), without overflow on the way.", "softmax([1000, 1000])", "[0.5,0.5]"},
    {"log_softmax", "x, axis=-1", call_softmax, LOG_SOFTMAX, "x - logsumexp(x).",
     "log_softmax([1000, 0])", "[0.0,-1000.0]"},
};

const struct function_group statistics_functions =
    FUNCTION_GROUP("Statistics", rows, GROUP_COMPUTES);
