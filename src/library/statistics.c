/* Means and spreads. They accumulate in float64. */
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
        return error_set(call->cx->err, "the dtype of %s must be a float", call->entry->name.text);
    return (f->x = graph_convert(f->g, f->x, *dtype)) != NULL;
}

static bool call_mean(struct call *call, struct value *result)
{
    struct folding f;
    enum dtype dtype;
    if (!begin_average(call, 3, &f, &dtype))
        return false;
    struct graph *g = f.g;
    struct node *total = folding_reduce(&f, REDUCE_SUM, f.x), *count = folding_count(&f);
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
                  call->entry->name.text);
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

#define SPREAD_PARAMETERS "x, axis=None, dtype=None, *, ddof=0, correction=None, keepdims=false"

static const struct function rows[] = {
    {"mean", "x, axis=None, dtype=None, *, keepdims=false", call_mean, 0,
     "The mean. Of nothing it is NaN.", "mean([1, 2, 6])", "3.0", TRAIT_BY_KEY},
    {"var", SPREAD_PARAMETERS, call_spread, VARIANCE,
     "The variance, divided by n - ddof. It does not cancel for data far from zero.",
     "var([1, 3] + 1e15)", "1.0"},
    {"std", SPREAD_PARAMETERS, call_spread, STANDARD_DEVIATION, "The square root of `var`.",
     "std([1, 3, 5], ddof=1)", "2.0"},
    {"nanvar", SPREAD_PARAMETERS, call_spread, VARIANCE | SKIPS_NAN,
     "The variance without the NaNs.", "nanvar([1, nan, 5])", "4.0"},
    {"nanstd", SPREAD_PARAMETERS, call_spread, STANDARD_DEVIATION | SKIPS_NAN,
     "The standard deviation without the NaNs.", "nanstd([1, nan, 5])", "2.0"},
};

const struct function_group statistics_functions = FUNCTION_GROUP("Statistics", rows, 0);
