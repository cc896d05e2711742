/* Sums, products, extremes and tests over axes. */
#include "lang/library/folding.h"
#include "lang/number.h"

static enum reducer reducer_of(const struct call *call)
{
    return (enum reducer)(call->function->detail & ~SKIPS_NAN);
}

/* A 64-bit total as a narrower integer. A cast wraps silently, so where it did, the highest value
 * is added to itself, which raises the overflow that the narrow sum would have. */
static struct node *narrow_total(struct context *cx, struct node *total, enum dtype dtype)
{
    struct graph *g = cx->graph;
    struct node *narrow = graph_cast(g, total, dtype);
    struct node *wrapped =
        graph_binary(g, OP_NOT_EQUAL, graph_cast(g, narrow, total->dtype), total);
    struct node *highest = number_node(cx, value_integer(integer_highest(dtype)), dtype);
    struct node *probe = graph_select(g, wrapped, highest, graph_number(g, dtype, 0));
    probe = graph_with(g, OP_AND, graph_binary(g, OP_ADD, probe, probe), 0);
    return graph_binary(g, OP_OR, narrow, probe);
}

static bool call_total(struct call *call, struct value *result)
{
    struct folding f;
    enum dtype dtype = DTYPE_COUNT;
    if (!folding_begin(call, 1, 3, &f) || !argument_dtype(call, 2, &dtype))
        return false;
    struct node *x = folding_operand(&f, reducer_of(call) == REDUCE_PROD);
    struct node *total =
        folding_reduce(&f, reducer_of(call), dtype == DTYPE_COUNT ? x : graph_cast(f.g, x, dtype));
    if (!total)
        return false;
    if (dtype == DTYPE_COUNT)
        dtype = f.x->dtype < DTYPE_F16 ? total->dtype : f.x->dtype;
    if (dtype_is_integer(dtype) && dtype != total->dtype)
        total = narrow_total(call->cx, total, dtype);
    return folding_end(&f, total, dtype, result);
}

static bool refuse_nothing(struct call *call, const struct folding *f)
{
    return error_set(call->cx->err, "%s of nothing has no value: the shape is %s",
                     function_name(call->function).text, shape_text(f->x->shape).text);
}

static bool call_extreme(struct call *call, struct value *result)
{
    struct folding f;
    bool is_max = reducer_of(call) == REDUCE_MAX;
    const char *name = is_max ? "max" : "min";
    if (call->says_dim && !(call->function->detail & SKIPS_NAN)) {
        error_set(call->cx->err, "%s with dim= is refused: PyTorch's gives values and indices",
                  name);
        return error_hint(call->cx->err,
                          "write %s(x, axis=...) for the values, and arg%s for the indices", name,
                          name);
    }
    if (!folding_begin(call, 1, 2, &f))
        return call->positional_count == 2 && f.x &&
               error_hint(call->cx->err,
                          "the second argument is an axis; to compare two values, write %s(a, b)",
                          is_max ? "maximum" : "minimum");
    if (f.length == 0)
        return refuse_nothing(call, &f);
    struct node *best =
        folding_reduce(&f, reducer_of(call), folding_operand(&f, is_max ? -INFINITY : INFINITY));
    if (f.skips_nan)
        best = graph_select(f.g, graph_truth(f.g, folding_count(&f)), best,
                            graph_number_like(f.g, best, NAN));
    return folding_end(&f, best, f.x->dtype, result);
}

static bool call_place(struct call *call, struct value *result)
{
    struct folding f;
    return folding_begin(call, 1, 2, &f) && (f.length > 0 || refuse_nothing(call, &f)) &&
           folding_end(&f, folding_reduce(&f, reducer_of(call), f.x), DTYPE_I64, result);
}

static bool call_count_nonzero(struct call *call, struct value *result)
{
    struct folding f;
    return folding_begin(call, 1, 2, &f) &&
           folding_end(&f, folding_reduce(&f, REDUCE_SUM, graph_truth(f.g, f.x)), DTYPE_I64,
                       result);
}

/* `all` is the minimum of truths, and `any` their maximum. */
static bool fold_truths(const struct folding *f, enum reducer reducer, struct value *result)
{
    struct node *folded = folding_reduce(f, reducer, graph_truth(f->g, f->x));
    if (folded && f->length == 0)
        folded = graph_broadcast(f->g, graph_number(f->g, DTYPE_BOOL, reducer == REDUCE_MIN),
                                 folded->shape);
    return folding_end(f, folded, DTYPE_BOOL, result);
}

static bool call_any_or_all(struct call *call, struct value *result)
{
    struct folding f;
    if (!folding_begin(call, 1, 2, &f) || !fold_truths(&f, reducer_of(call), result))
        return false;
    struct comparison *last = &call->cx->comparison;
    if (reducer_of(call) == REDUCE_MIN && f.x->dtype == DTYPE_BOOL && result->node->count == 1) {
        if (last->test.kind != VALUE_TENSOR || last->test.node != f.x)
            *last = (struct comparison){.test = {VALUE_TENSOR, .node = f.x}};
        last->outcome = *result;
    }
    return true;
}

static bool all_of(struct call *call, struct node *test, const char *relation, struct value *result)
{
    if (!test)
        return false;
    struct folding f = {.g = call->g, .x = test, .axes = UINT32_MAX, .length = test->count};
    if (!fold_truths(&f, REDUCE_MIN, result))
        return false;
    call->cx->comparison = (struct comparison){
        *result, {VALUE_TENSOR, .node = test}, call->arguments[0], call->arguments[1], relation};
    return true;
}

static bool call_allclose(struct call *call, struct value *result)
{
    return all_of(call, formula_is_close(call), "close to", result);
}

static bool call_array_equal(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct value *x = call->arguments;
    bool equal_nan;
    if (!value_tensor(argument_tensor(call, 0), &x[0]) ||
        !value_tensor(argument_tensor(call, 1), &x[1]) || !argument_flag(call, 2, &equal_nan))
        return false;
    if (!shape_equal(x[0].node->shape, x[1].node->shape))
        return value_tensor(graph_number(g, DTYPE_BOOL, false), result);
    struct node *same = formula_compare(call->cx, OP_EQUAL, x[0], x[1]);
    if (equal_nan) {
        struct node *nan = formula_is_nan(g, x[0].node);
        same = graph_binary(g, OP_OR, same,
                            graph_binary(g, OP_AND, nan, formula_is_nan(g, x[1].node)));
    }
    return all_of(call, same, "==", result);
}

#define TOTAL_PARAMETERS "x, axis=None, dtype=None, *, keepdims=false"
#define AXIS_PARAMETERS "x, axis=None, *, keepdims=false"

static const struct function rows[] = {
    {"sum", TOTAL_PARAMETERS, call_total, REDUCE_SUM,
     "The sum, taken pairwise in 64 bits. Of nothing it is 0.", "sum([[1, 2], [3, 4]], axis=0)",
     "[4,6]"},
    {"prod", TOTAL_PARAMETERS, call_total, REDUCE_PROD,
     "The product. Of nothing it is 1. Floats overflow only if the true product does.",
     "prod([[1, 2], [3, 4]], axis=1)", "[2,12]"},
    {"nansum", TOTAL_PARAMETERS, call_total, REDUCE_SUM | SKIPS_NAN, "The sum without the NaNs.",
     "nansum([1, nan, 2])", "3.0"},
    {"nanprod", TOTAL_PARAMETERS, call_total, REDUCE_PROD | SKIPS_NAN,
     "The product without the NaNs.", "nanprod([3, nan, 2])", "6.0"},
    {"min amin", AXIS_PARAMETERS, call_extreme, REDUCE_MIN,
     "The smallest element. NaN wins, and -0.0 is below 0.0.", "min([3, 1, 2])", "1"},
    {"max amax", AXIS_PARAMETERS, call_extreme, REDUCE_MAX,
     "The largest element. NaN wins, and 0.0 is above -0.0.", "max([[1, 5], [7, 2]], axis=1)",
     "[5,7]"},
    {"nanmin", AXIS_PARAMETERS, call_extreme, REDUCE_MIN | SKIPS_NAN,
     "The smallest element that is not NaN.", "nanmin([3, nan, 2])", "2.0"},
    {"nanmax", AXIS_PARAMETERS, call_extreme, REDUCE_MAX | SKIPS_NAN,
     "The largest element that is not NaN.", "nanmax([3, nan, 2])", "3.0"},
    {"argmin", AXIS_PARAMETERS, call_place, REDUCE_ARGMIN,
     "The position of the first NaN, or else of the first smallest element.", "argmin([3, 1, 1])",
     "1"},
    {"argmax", AXIS_PARAMETERS, call_place, REDUCE_ARGMAX,
     "The position of the first NaN, or else of the first largest element.", "argmax([3, 9, nan])",
     "2"},
    {"any", AXIS_PARAMETERS, call_any_or_all, REDUCE_MAX, "Whether any element is not zero.",
     "any([0, 0, 3])", "true"},
    {"all", AXIS_PARAMETERS, call_any_or_all, REDUCE_MIN, "Whether no element is zero.",
     "all([0, 1, 3])", "false"},
    {"count_nonzero", AXIS_PARAMETERS, call_count_nonzero, 0,
     "The number of elements that are not zero.", "count_nonzero([0, 1, 3])", "2"},
    {"allclose", "x, y, rtol=1e-05, atol=1e-08, equal_nan=false", call_allclose, 0,
     "all(isclose(x, y)).", "allclose([1, 2], [1, 2.000001])", "true"},
    {"array_equal", "x, y, equal_nan=false", call_array_equal, 0,
     "Whether the shapes and all elements are equal.", "array_equal([1, 1], [1])", "false"},
};

const struct function_group reduction_functions = FUNCTION_GROUP("Reductions", rows, false);
