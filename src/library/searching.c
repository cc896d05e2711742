/* Searches among sorted values. */
#include "array/sort.h"
#include "base/sizes.h"
#include "graph/exact.h"
#include "graph/order.h"
#include "library/operands.h"
#include "tensor/dtypes.h"
#include "value/number.h"

/* The first two arguments as tensors, and the dtype in which they are compared. A number takes the
 * other's dtype if that can hold it. `is_exact` says whether the dtype holds the second too. */
static bool read_pair(struct call *call, struct node **pair, enum dtype *dtype, bool *is_exact)
{
    for (int i = 0; i < 2; i++)
        if (!(pair[i] = argument_tensor(call, i)))
            return false;
    for (int i = 0; i < 2; i++) {
        struct value given = call->arguments[i];
        if (value_is_number(given) && !value_is_number(call->arguments[!i]) &&
            number_keeps_value(given, pair[!i]->dtype) &&
            !(pair[i] = number_node(call->cx, given, pair[!i]->dtype)))
            return false;
    }
    *dtype = dtype_promote(pair[0]->dtype, pair[1]->dtype);
    /* Integers that it would round stay as they are, and the other operand comes to them. */
    *is_exact = *dtype < DTYPE_F16 || !(graph_may_round(pair[0]) || graph_may_round(pair[1]));
    if (!*is_exact && dtype_is_integer(pair[0]->dtype))
        *dtype = pair[0]->dtype == DTYPE_U64 ? DTYPE_U64 : DTYPE_I64;
    return true;
}

/* a[sorter], where the sorter is argument 3. */
static struct node *sorted_by(struct call *call, struct node *a)
{
    struct graph *g = call->g;
    struct node *sorter = argument_tensor(call, 3);
    if (!sorter)
        return NULL;
    bool fits = shape_equal(sorter->shape, a->shape) &&
                (dtype_is_integer(sorter->dtype) || sorter->count == 0);
    struct node *picks = fits ? graph_cast(g, sorter, DTYPE_U64) : NULL;
    int64_t outside = -1;
    if (fits &&
        !vector_find(call->cx, formula_not(g, graph_with(g, OP_LESS, picks, (double)a->count)),
                     &outside))
        return NULL;
    if (fits && outside < 0)
        return vector_gather(g, a, graph_cast(g, sorter, DTYPE_I64));
    error_set(call->cx->err,
              "sorter must hold an index into a for each of its values, as argsort(a) does");
    return NULL;
}

/* A value lies on one side of all that equal its neighbour in the dtype of the sorted ones. */
static struct node *search_nearby(struct graph *g, struct node *sorted, struct node *x,
                                  bool from_right)
{
    if (!sorted || !graph_ordered(g, x))
        return NULL;
    struct node *near = graph_nearby(g, x, sorted->dtype);
    struct node *is_after = graph_compare(g, from_right ? OP_LESS_EQUAL : OP_LESS, near, x);
    struct node *place = graph_select(g, is_after, graph_search(g, sorted, near, SEARCH_RIGHT),
                                      graph_search(g, sorted, near, SEARCH_LEFT));
    return graph_select(g, formula_is_nan(g, x), graph_integer(g, sorted->count), place);
}

static bool call_searchsorted(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *pair[2];
    enum dtype dtype;
    int side;
    bool is_exact;
    if (!read_pair(call, pair, &dtype, &is_exact) || !argument_choice(call, 2, "left right", &side))
        return false;
    if (pair[0]->shape->rank != 1)
        return error_set(call->cx->err, "searchsorted searches a vector, not shape %s",
                         shape_text(pair[0]->shape).text);
    struct node *sorted = argument_is_none(call, 3) ? pair[0] : sorted_by(call, pair[0]);
    sorted = graph_cast(g, sorted, dtype);
    return value_tensor(is_exact ? graph_search(g, sorted, graph_cast(g, pair[1], dtype),
                                                side ? SEARCH_RIGHT : SEARCH_LEFT)
                                 : search_nearby(g, sorted, pair[1], side),
                        result);
}

/* `set` is a vector of x's dtype. A complex number is known by where its parts are among the set's.
 */
static struct node *is_among(struct context *cx, struct node *x, struct node *set)
{
    struct graph *g = cx->graph;
    if (!x || !set || !dtype_is_complex(x->dtype))
        return graph_search(g, sort_vector(cx, CORE_SORT, set), x, SEARCH_FOUND);
    struct node *found = graph_number(g, DTYPE_BOOL, true), *both[] = {x, set};
    struct node *codes[] = {graph_integer(g, 0), graph_integer(g, 0)};
    for (enum op part = OP_REAL; part <= OP_IMAG; part++) {
        struct node *parts = sort_vector(cx, CORE_SORT, graph_unary(g, part, set));
        found = graph_binary(g, OP_AND, found,
                             graph_search(g, parts, graph_unary(g, part, x), SEARCH_FOUND));
        for (size_t i = 0; i < COUNT_OF(both); i++)
            codes[i] =
                graph_binary(g, OP_ADD, graph_with(g, OP_MULTIPLY, codes[i], (double)set->count),
                             graph_search(g, parts, graph_unary(g, part, both[i]), SEARCH_LEFT));
    }
    return graph_binary(g, OP_AND, found, is_among(cx, codes[0], codes[1]));
}

static bool call_isin(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *pair[2];
    enum dtype dtype;
    bool is_exact, is_unique, inverts;
    if (!read_pair(call, pair, &dtype, &is_exact) || !argument_flag(call, 2, &is_unique) ||
        !argument_flag(call, 3, &inverts))
        return false;
    struct node *given = vector_flat(g, pair[1]), *set = graph_nearby(g, given, dtype);
    if (!is_exact)
        set = vector_filter(call->cx, set, graph_compare(g, OP_EQUAL, set, given));
    struct node *found = is_among(call->cx, graph_cast(g, pair[0], dtype), set);
    return value_tensor(inverts ? formula_not(g, found) : found, result);
}

static const struct function rows[] = {
    {"searchsorted", "a, v, side='left', sorter=None", call_searchsorted, 0,
     "Where each v would go in the sorted vector a: before equal values, or on the right of them.",
     "searchsorted([10, 20, 20, 30], [20, 25], side=\"right\")", "[3,3]"},
    {"isin", "x, test_elements, assume_unique=false, invert=false", call_isin, 0,
     "Whether each element equals one of the test elements. NaN equals none.",
     "isin([1, 2, 3], [3, 1])", "[true,false,true]"},
};

const struct function_group search_functions = FUNCTION_GROUP("Searches", rows, 0);
