/* Sums, products, extremes and tests over axes. */
#include "library/folding.h"

#include "library/call/call.h"
#include "value/tables.h"

/* In a row's `detail`, beside the reducer: the total stays in 64 bits. */
enum { STAYS_WIDE = 1 << 10 };

static enum reducer reducer_of(const struct call *call)
{
    return (enum reducer)(call->function->detail & ~STAYS_WIDE);
}

static bool call_total(struct call *call, struct value *result)
{
    struct folding f;
    enum dtype dtype = DTYPE_COUNT;
    if (!folding_begin_ragged(call, 1, 3, false, &f) || !argument_dtype(call, 2, &dtype))
        return false;
    struct node *total = folding_reduce(
        &f, reducer_of(call), dtype == DTYPE_COUNT ? f.x : graph_convert(f.g, f.x, dtype));
    if (!(call->function->detail & STAYS_WIDE))
        total = folding_total(call->cx, total, f.x->dtype, dtype);
    return total && folding_end(&f, total, total->dtype, result);
}

static bool refuse_nothing(struct call *call, const struct folding *f)
{
    return error_set(call->cx->err, "%s of nothing has no value: the shape is %s",
                     call->entry->name.text, shape_text(f->x->shape).text);
}

static bool call_extreme(struct call *call, struct value *result)
{
    struct folding f;
    bool is_max = reducer_of(call) == REDUCE_MAX;
    const char *name = is_max ? "max" : "min";
    if (call->says_dim) {
        error_set(call->cx->err, "%s with dim= is refused: PyTorch's gives values and indices",
                  name);
        return error_hint(call->cx->err,
                          "write %s(x, axis=...) for the values, and arg%s for the indices", name,
                          name);
    }
    if (!folding_begin_ragged(call, 1, 2, false, &f))
        return call->positional_count == 2 && f.x &&
               error_hint(call->cx->err,
                          "the second argument is an axis; to compare two values, write %s(a, b)",
                          is_max ? "maximum" : "minimum");
    if (f.length == 0 && !f.is_ragged)
        return refuse_nothing(call, &f);
    return folding_end_or_null(&f, folding_reduce(&f, reducer_of(call), f.x), f.x->dtype, result);
}

static bool call_place(struct call *call, struct value *result)
{
    struct folding f;
    if (!folding_begin_ragged(call, 1, 2, true, &f) ||
        (f.length == 0 && !f.is_ragged && !refuse_nothing(call, &f)))
        return false;
    struct node *places = folding_reduce(&f, reducer_of(call), f.x);
    return folding_end_or_null(&f, f.is_ragged ? grouping_positions(&f.groups, places) : places,
                               DTYPE_I64, result);
}

static bool call_count(struct call *call, struct value *result)
{
    struct folding f;
    if (!folding_begin_ragged(call, 1, 2, false, &f))
        return false;
    struct shape shape = *f.x->shape;
    for (int axis = 0; axis < shape.rank; axis++)
        shape.extent[axis] = f.axes >> axis & 1 ? 1 : shape.extent[axis];
    return folding_end(&f,
                       f.groups.offsets
                           ? offsets_lengths(f.g, f.groups.offsets)
                           : graph_broadcast(f.g, graph_integer(f.g, f.length), &shape),
                       DTYPE_I64, result);
}

static bool call_count_nonzero(struct call *call, struct value *result)
{
    struct folding f;
    return folding_begin_ragged(call, 1, 2, false, &f) &&
           folding_end(&f, folding_reduce(&f, REDUCE_SUM, graph_truth(f.g, f.x)), DTYPE_I64,
                       result);
}

/* `all` is the minimum of truths, and `any` their maximum. */
static bool fold_truths(const struct folding *f, enum reducer reducer, struct value *result)
{
    struct node *folded = folding_reduce(f, reducer, graph_truth(f->g, f->x));
    struct node *identity = graph_number(f->g, DTYPE_BOOL, reducer == REDUCE_MIN);
    if (f->groups.offsets)
        folded = graph_select(f->g, graph_truth(f->g, offsets_lengths(f->g, f->groups.offsets)),
                              folded, identity);
    else if (folded && f->length == 0)
        folded = graph_broadcast(f->g, identity, folded->shape);
    return folding_end(f, folded, DTYPE_BOOL, result);
}

static bool call_any_or_all(struct call *call, struct value *result)
{
    struct folding f;
    if (!folding_begin_ragged(call, 1, 2, false, &f) || !fold_truths(&f, reducer_of(call), result))
        return false;
    struct comparison *last = &call->comparison;
    bool known = last->test.kind == VALUE_TENSOR && last->test.node == f.x;
    if (reducer_of(call) == REDUCE_MIN && f.x->dtype == DTYPE_BOOL && !f.groups.offsets &&
        result->node->count == 1 && (known || !f.is_ragged)) {
        if (!known)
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
    call->comparison = (struct comparison){*result,
                                           {VALUE_TENSOR, .node = test},
                                           call->arguments[0],
                                           call->arguments[1],
                                           .relation = relation};
    return true;
}

static bool meet_tables(struct call *call)
{
    return tables_align(call->cx, call->arguments, 2) &&
           call_share_index(call->cx, call->arguments, 2, &(const struct record *){0});
}

static bool call_allclose(struct call *call, struct value *result)
{
    return meet_tables(call) && all_of(call, formula_is_close(call), "close to", result);
}

static bool call_array_equal(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct value *x = call->arguments;
    bool equal_nan;
    if (!meet_tables(call) || !value_tensor(argument_tensor(call, 0), &x[0]) ||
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
     "[4,6]", TRAIT_BY_KEY},
    {"prod", TOTAL_PARAMETERS, call_total, REDUCE_PROD,
     "The product. Of nothing it is 1. Floats overflow only if the true product does.",
     "prod([[1, 2], [3, 4]], axis=1)", "[2,12]"},
    {"min amin", AXIS_PARAMETERS, call_extreme, REDUCE_MIN,
     "The smallest element. NaN wins, and -0.0 is below 0.0.", "min([3, 1, 2])", "1", TRAIT_BY_KEY},
    {"max amax", AXIS_PARAMETERS, call_extreme, REDUCE_MAX,
     "The largest element. NaN wins, and 0.0 is above -0.0.", "max([[1, 5], [7, 2]], axis=1)",
     "[5,7]", TRAIT_BY_KEY},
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
    {"count", AXIS_PARAMETERS, call_count, COUNTS_PRESENT,
     "The number of values that are not missing.", "count([[1, null], [], [3, 4]], axis=1)",
     "[1,0,2]"},
    {"count_nonzero", AXIS_PARAMETERS, call_count_nonzero, 0,
     "The number of elements that are not zero.", "count_nonzero([0, 1, 3])", "2"},
    {"allclose", "x, y, rtol=1e-05, atol=1e-08, equal_nan=false", call_allclose, 0,
     "all(isclose(x, y)).", "allclose([1, 2], [1, 2.000001])", "true"},
    {"array_equal", "x, y, equal_nan=false", call_array_equal, 0,
     "Whether the shapes and all elements are equal.", "array_equal([1, 1], [1])", "false"},
    {"_total", TOTAL_PARAMETERS, call_total, REDUCE_SUM | STAYS_WIDE},
};

const struct function_group reduction_functions = FUNCTION_GROUP("Reductions", rows, 0);
