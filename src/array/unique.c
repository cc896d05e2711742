/* Integers in a short range are counted. Anything else is sorted, and what differs from the one
 * before it is new. */
#include "array/unique.h"

#include "array/predicates.h"
#include "array/select/indices.h"
#include "array/select/mask.h"
#include "array/select/pick.h"
#include "array/sort.h"
#include "base/sizes.h"
#include "graph/order.h"

enum {
    MANY_VALUES = 1024, /* fewer are sorted sooner than their range is found */
    BINS_MAX = 1 << 20, /* and no more than there are values */
    FEW_FRACTION = 4 /* of the items: so few distinct ones are computed now, to let the sort go */
};

/* The integers from `lowest` on that x's lie among. There are none if that is not known. */
struct integer_range {
    int64_t lowest, count;
};

static bool find_range(struct context *cx, struct node *x, struct integer_range *range)
{
    struct extremes ends = indices_of_dtype(x->dtype);
    *range = (struct integer_range){0};
    if (x->count < MANY_VALUES || x->dtype >= DTYPE_U64)
        return true;
    if (dtype_size(x->dtype) > 1 && !indices_find_extremes(cx, x, &ends))
        return false;
    if ((uint64_t)ends.highest - (uint64_t)ends.lowest < INT64_MAX)
        *range = (struct integer_range){ends.lowest, ends.highest - ends.lowest + 1};
    return true;
}

static struct node *above_lowest(struct graph *g, struct node *x, struct integer_range range)
{
    return range.lowest == 0 ? x
                             : graph_binary(g, OP_SUBTRACT, graph_cast(g, x, DTYPE_I64),
                                            graph_integer(g, range.lowest));
}

static bool find_by_counting(struct context *cx, struct node *x, struct integer_range range,
                             struct node **results)
{
    struct graph *g = cx->graph;
    struct node *numbers = above_lowest(g, x, range);
    struct node *counts = vector_keep(cx, graph_count(g, numbers, vector_iota(g, 0), range.count));
    struct node *occurs = graph_truth(g, counts), *found = occurs ? mask_locate(cx, occurs) : NULL;
    if (!found)
        return false;
    struct node *so_far =
        graph_scan_lists(g, REDUCE_SUM, occurs, offsets_evenly(cx, 1, range.count));
    results[UNIQUE_VALUES] =
        graph_cast(g, graph_binary(g, OP_ADD, found, graph_integer(g, range.lowest)), x->dtype);
    results[UNIQUE_INVERSE] =
        vector_gather(g, graph_with(g, OP_SUBTRACT, so_far, 1), graph_cast(g, numbers, DTYPE_I64));
    return (results[UNIQUE_COUNTS] = vector_gather(g, counts, found)) != NULL;
}

/* The key that orders the items by the columns from `*next` on, of which it takes as many as it
 * can. The parts of a complex number count as two, the real one first. */
static struct node *take_key(struct context *cx, const struct unique_items *items,
                             struct integer_range range, int64_t *next)
{
    struct graph *g = cx->graph;
    int64_t parts = dtype_is_complex(items->x->dtype) ? 2 : 1, first = *next, span = 1;
    struct node *key = NULL;
    do {
        struct layout layout = {{1, {items->count}}, {(*next)++ / parts, {items->width}}};
        struct node *column = graph_view(g, items->x, &layout);
        if (parts == 2)
            return graph_select(g, formula_is_nan(g, column),
                                graph_number(g, dtype_real(items->x->dtype), NAN),
                                graph_unary(g, first % 2 ? OP_IMAG : OP_REAL, column));
        if (range.count <= 1)
            return column;
        column = graph_cast(g, above_lowest(g, column, range), DTYPE_I64);
        key = span == 1
                  ? column
                  : graph_binary(g, OP_ADD, column,
                                 graph_binary(g, OP_MULTIPLY, key, graph_integer(g, range.count)));
        span *= range.count;
    } while (*next < items->width && span <= INT64_MAX / range.count);
    return key;
}

static struct node *take_items(struct context *cx, const struct unique_items *items, struct node *x,
                               struct node *picks)
{
    struct graph *g = cx->graph;
    if (!picks || !x || items->width == 1)
        return vector_gather(g, x, picks);
    struct layout rows = {{2, {items->count, items->width}}, {0, {items->width, 1}}};
    return vector_flat(g, pick_along(cx, graph_view(g, x, &rows), 0, picks));
}

/* Whether each of the sorted items is the first of its kind. */
static struct node *find_firsts(struct graph *g, const struct unique_items *items,
                                struct node *sorted)
{
    if (items->count == 0)
        return graph_truth(g, vector_iota(g, 0));
    struct layout before = {{2, {items->count - 1, items->width}}, {0, {items->width, 1}}},
                  after = before;
    after.access.offset = items->width;
    struct node *a = graph_view(g, sorted, &before), *b = graph_view(g, sorted, &after);
    struct node *differs = graph_binary(g, OP_NOT_EQUAL, a, b);
    if (items->equal_nan)
        differs = graph_binary(
            g, OP_AND, differs,
            formula_not(g, graph_binary(g, OP_AND, formula_is_nan(g, a), formula_is_nan(g, b))));
    if (items->width != 1)
        differs = graph_reduce(g, REDUCE_MAX, differs, 2);
    struct node *parts[] = {vector_flat(g, graph_number(g, DTYPE_BOOL, true)),
                            vector_flat(g, differs)};
    return graph_concat(g, parts, 2, 0);
}

/* The offsets of the lists that begin at these starts. */
static struct node *with_end(struct graph *g, struct node *starts, int64_t end)
{
    return graph_concat(g, (struct node *[]){starts, vector_flat(g, graph_integer(g, end))}, 2, 0);
}

/* Whether there are as many kinds of whole items, in this order, as there are groups. */
static bool is_settled(struct context *cx, struct unique_items items, struct node *order,
                       int64_t groups, bool *settled)
{
    struct graph *g = cx->graph;
    items.equal_nan = true;
    struct node *firsts =
        find_firsts(g, &items, vector_keep(cx, take_items(cx, &items, items.x, order)));
    const int64_t *kinds = vector_force(cx, graph_reduce(g, REDUCE_SUM, firsts, 1));
    *settled = kinds && *kinds == groups;
    return kinds != NULL;
}

/* The stable order by the first key, then the next, and so on. Each orders only the groups of items
 * that are equal so far. Now and then it pays to see if those are equal throughout. */
static struct node *order_of(struct context *cx, const struct unique_items *items,
                             struct integer_range range)
{
    struct graph *g = cx->graph;
    int64_t next = 0, columns = items->width * (dtype_is_complex(items->x->dtype) ? 2 : 1);
    if (columns == 0 || items->count == 0)
        return vector_iota(g, items->count);
    struct unique_items keys = {.count = items->count, .width = 1, .equal_nan = true};
    struct node *key = take_key(cx, items, range, &next), *firsts = NULL;
    struct node *order = vector_keep(cx, sort_vector(cx, CORE_ARGSORT, key));
    for (int64_t round = 1; order && next < columns; round++) {
        struct node *more = find_firsts(g, &keys, vector_keep(cx, vector_gather(g, key, order)));
        firsts = vector_keep(cx, firsts ? graph_binary(g, OP_OR, firsts, more) : more);
        struct node *starts = firsts && graph_spend(g, 1) ? mask_locate(cx, firsts) : NULL;
        bool settled = starts && starts->count == items->count;
        if (!starts || (!settled && (round & (round - 1)) == 0 &&
                        !is_settled(cx, *items, order, starts->count, &settled)))
            return NULL;
        if (settled)
            break;
        struct node *groups = with_end(g, starts, items->count);
        if (!vector_force(cx, groups))
            return NULL;
        key = take_key(cx, items, range, &next);
        struct node *within =
            sort_lists_of(cx, CORE_ARGSORT, vector_gather(g, key, order), groups, false);
        order = vector_keep(
            cx, vector_gather(g, order,
                              graph_binary(g, OP_ADD, within,
                                           vector_repeat(g, offsets_starts(g, groups), groups))));
    }
    return order;
}

/* The sort is kept, because the results' sizes depend on it. */
static bool find_by_sorting(struct context *cx, const struct unique_items *items,
                            struct integer_range range, const bool *wanted, struct node **results)
{
    struct graph *g = cx->graph;
    struct node *order = NULL;
    if ((wanted[UNIQUE_INDEX] || wanted[UNIQUE_INVERSE] || items->width != 1 ||
         dtype_is_complex(items->x->dtype)) &&
        !(order = order_of(cx, items, range)))
        return false;
    struct node *sorted = vector_keep(cx, order ? take_items(cx, items, items->x, order)
                                                : sort_vector(cx, CORE_SORT, items->x));
    struct node *firsts = sorted ? find_firsts(g, items, sorted) : NULL;
    struct node *starts = firsts ? mask_locate(cx, firsts) : NULL;
    bool are_few = starts && starts->count <= items->count / FEW_FRACTION;
    if (!starts || (are_few && !vector_keep(cx, starts)))
        return false;
    results[UNIQUE_VALUES] = items->width == 1 && !are_few ? mask_select(cx, sorted, firsts)
                                                           : take_items(cx, items, sorted, starts);
    results[UNIQUE_COUNTS] = offsets_lengths(g, with_end(g, starts, items->count));
    if (wanted[UNIQUE_INDEX])
        results[UNIQUE_INDEX] = vector_gather(g, order, starts);
    if (wanted[UNIQUE_INVERSE]) {
        struct node *so_far =
            graph_scan_lists(g, REDUCE_SUM, firsts, offsets_evenly(cx, 1, items->count));
        results[UNIQUE_INVERSE] = vector_gather(g, graph_with(g, OP_SUBTRACT, so_far, 1),
                                                sort_vector(cx, CORE_ARGSORT, order));
    }
    return results[UNIQUE_COUNTS] && (!are_few || vector_keep(cx, results[UNIQUE_VALUES]));
}

bool unique_find(struct context *cx, const struct unique_items *items, const bool *wanted,
                 struct node **results)
{
    struct integer_range range = {0};
    bool may_count = items->width == 1 && !wanted[UNIQUE_INDEX];
    if ((may_count || items->width > 1) && !find_range(cx, items->x, &range))
        return false;
    return may_count && range.count > 0 && range.count <= size_min(items->count, BINS_MAX)
               ? find_by_counting(cx, items->x, range, results)
               : find_by_sorting(cx, items, range, wanted, results);
}
