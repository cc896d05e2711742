/* Distinct values and distinct rows: sort, and keep what differs from the one before. */
#include "array/select/mask.h"
#include "array/select/pick.h"
#include "library/operands.h"

/* In the order of their parameters and results. */
enum { VALUES, INDEX, INVERSE, COUNTS, RESULTS };

/* What is compared: `count` items, which are the rows of a flat matrix. */
struct items {
    struct node *x;
    int64_t count, width;
    bool equal_nan;
};

static struct node *argsort(struct context *cx, struct node *x)
{
    return vector_sort(cx, CORE_ARGSORT, x);
}

/* The stable order by the first column, then the next, and so on; and by real parts before
 * imaginary ones. */
static struct node *order_of(struct context *cx, const struct items *items)
{
    struct graph *g = cx->graph;
    int64_t parts = dtype_is_complex(items->x->dtype) ? 2 : 1;
    struct node *order = vector_iota(g, items->count);
    if (!graph_spend(g, (size_t)(items->width * parts)))
        return NULL;
    for (int64_t last = items->width * parts - 1, i = last; order && i >= 0; i--) {
        struct node *key = graph_view(
            g, items->x, &(struct layout){{1, {items->count}}, {i / parts, {items->width}}});
        if (parts == 2)
            key = graph_select(g, formula_is_nan(g, key),
                               graph_number(g, dtype_real(items->x->dtype), NAN),
                               graph_unary(g, i % 2 ? OP_IMAG : OP_REAL, key));
        order = i == last ? argsort(cx, key)
                          : vector_gather(g, order, argsort(cx, vector_gather(g, key, order)));
    }
    return order;
}

static struct node *take_items(struct context *cx, const struct items *items, struct node *x,
                               struct node *picks)
{
    struct graph *g = cx->graph;
    if (!picks || !x || items->width == 1)
        return vector_gather(g, x, picks);
    struct layout rows = {{2, {items->count, items->width}}, {0, {items->width, 1}}};
    return vector_flat(g, pick_along(cx, graph_view(g, x, &rows), 0, picks));
}

/* Whether each of the sorted items is the first of its kind. */
static struct node *find_firsts(struct graph *g, const struct items *items, struct node *sorted)
{
    if (items->count == 0)
        return graph_truth(g, vector_iota(g, 0));
    struct layout before = {{2, {items->count - 1, items->width}}, {0, {items->width, 1}}},
                  after = before;
    after.access.offset = items->width;
    struct node *a = graph_view(g, sorted, &before), *b = graph_view(g, sorted, &after);
    struct node *differs = graph_binary(g, OP_NOT_EQUAL, a, b);
    /* NaNs are last, so after one there is nothing new. */
    if (items->equal_nan)
        differs = graph_binary(g, OP_AND, differs, formula_not(g, formula_is_nan(g, a)));
    if (items->width != 1)
        differs = graph_reduce(g, REDUCE_MAX, differs, 2);
    struct node *parts[] = {vector_flat(g, graph_number(g, DTYPE_BOOL, true)),
                            vector_flat(g, differs)};
    return graph_concat(g, parts, 2, 0);
}

/* All the results as vectors; but without `needs_order` the index and inverse are left out. The
 * sort is kept, because the results' sizes depend on it. */
static bool find_unique(struct context *cx, const struct items *items, bool needs_order,
                        struct node **results)
{
    struct graph *g = cx->graph;
    struct node *whole = offsets_evenly(cx, 1, items->count), *order = NULL;
    if ((needs_order || items->width != 1 || dtype_is_complex(items->x->dtype)) &&
        !vector_force(cx, order = order_of(cx, items)))
        return false;
    struct node *sorted =
        order ? take_items(cx, items, items->x, order) : vector_sort(cx, CORE_SORT, items->x);
    struct node *firsts = vector_force(cx, sorted) ? find_firsts(g, items, sorted) : NULL;
    struct node *starts = firsts ? mask_locate(cx, firsts) : NULL;
    if (!starts)
        return false;
    struct node *parts[] = {starts, vector_flat(g, graph_integer(g, items->count))};
    results[VALUES] = take_items(cx, items, sorted, starts);
    results[COUNTS] = offsets_lengths(g, graph_concat(g, parts, 2, 0));
    if (needs_order) {
        struct node *kinds =
            graph_with(g, OP_SUBTRACT, graph_scan_lists(g, REDUCE_SUM, firsts, whole), 1);
        results[INDEX] = vector_gather(g, order, starts);
        results[INVERSE] = vector_gather(g, kinds, argsort(cx, order));
    }
    return results[COUNTS] != NULL;
}

static bool call_unique(struct call *call, struct value *result)
{
    enum { AXIS = RESULTS, EQUAL_NAN };
    struct graph *g = call->g;
    struct node *x = argument_tensor(call, 0), *results[RESULTS] = {0};
    bool wanted[RESULTS] = {true}, flattens = argument_is_none(call, AXIS), equal_nan;
    int axis = 0;
    for (int i = INDEX; x && i < RESULTS; i++)
        if (!argument_flag(call, i, &wanted[i]))
            return false;
    if (!x || !argument_flag(call, EQUAL_NAN, &equal_nan) ||
        (!flattens && !argument_axis(call, AXIS, x->shape->rank, &axis)))
        return false;
    struct node *rows = flattens ? vector_flat(g, x) : graph_move_axis(g, x, axis, 0);
    if (!rows)
        return false;
    struct shape shape = *rows->shape;
    struct items items = {vector_flat(g, rows), shape.extent[0],
                          shape_count_between(&shape, 1, shape.rank), equal_nan && shape.rank == 1};
    if (!items.x || !find_unique(call->cx, &items, wanted[INDEX] || wanted[INVERSE], results))
        return false;
    shape.extent[0] = results[COUNTS]->count;
    results[VALUES] = graph_move_axis(g, graph_reshape(g, results[VALUES], &shape), 0, axis);
    if (flattens)
        results[INVERSE] = graph_reshape(g, results[INVERSE], x->shape);
    size_t count = 0;
    for (int i = 0; i < RESULTS; i++)
        if (wanted[i])
            results[count++] = results[i];
    return count == 1 ? value_tensor(results[VALUES], result)
                      : list_of_results(call->cx, results, count, result);
}

static bool call_unique_counts(struct call *call, struct value *result)
{
    struct node *x = vector_flat(call->g, argument_tensor(call, 0)), *results[RESULTS];
    return x && find_unique(call->cx, &(struct items){x, x->count, 1, false}, false, results) &&
           list_of_results(call->cx, (struct node *[]){results[VALUES], results[COUNTS]}, 2,
                           result);
}

static const struct function rows[] = {
    {"unique",
     "x, return_index=false, return_inverse=false, return_counts=false, axis=None, *, "
     "equal_nan=true",
     call_unique, 0, "The distinct values in order, or the distinct slices along an axis.",
     "unique([3, 1, 3, 2])", "[1,2,3]"},
    {"unique_counts", "x", call_unique_counts, 0,
     "The distinct values in order, and how often each occurs. Every NaN is distinct.",
     "unique_counts([3, 1, 3])", "[[1,3],[1,2]]"},
};

const struct function_group unique_functions =
    FUNCTION_GROUP("Distinct values", rows, GROUP_COMPUTES);
