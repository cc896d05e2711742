/* Sorts, and the top of each row. */
#include <inttypes.h>

#include "array/sort.h"
#include "base/sizes.h"
#include "library/axis_lists.h"

/* A second stable sort puts the missing values last. Gives positions among all values. */
static struct node *order_with_missing(struct context *cx, const struct axis_lists *lists,
                                       struct node *present, struct node *starts, bool descending)
{
    struct graph *g = cx->graph;
    struct node *x = lists->r.values;
    x = graph_select(g, present, x, graph_number_like(g, x, 0));
    struct node *first = sort_lists_of(cx, CORE_ARGSORT, x, lists->offsets, descending);
    first = graph_binary(g, OP_ADD, first, starts);
    struct node *second =
        sort_lists_of(cx, CORE_ARGSORT, vector_gather(g, present, first), lists->offsets, true);
    return vector_gather(g, first, graph_binary(g, OP_ADD, second, starts));
}

static bool call_sort(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    enum core_kind kind = (enum core_kind)call->function->detail;
    struct axis_lists lists;
    bool descending, stable;
    int algorithm; /* NumPy's choice of one; a stable sort serves for all */
    if (call->says_dim && kind == CORE_SORT) {
        error_set(call->cx->err, "sort with dim= is refused: PyTorch's gives values and indices");
        return error_hint(call->cx->err,
                          "write sort(x, axis=...) for the values, and argsort for the indices");
    }
    if (!argument_flag(call, 2, &descending) || !argument_flag(call, 3, &stable) ||
        !argument_choice(call, 4, "stable quicksort mergesort heapsort", &algorithm) ||
        !axis_lists_begin(call, &lists))
        return false;
    struct level *last = ragged_last(&lists.r);
    if (!last->present) {
        lists.r.values = sort_lists_of(call->cx, kind, lists.r.values, lists.offsets, descending);
        return axis_lists_end(call, &lists, result);
    }
    struct node *starts = vector_repeat(g, offsets_starts(g, lists.offsets), lists.offsets);
    struct node *order = order_with_missing(call->cx, &lists, last->present, starts, descending);
    if (kind == CORE_SORT)
        return ragged_take(call->cx, &lists.r, lists.r.rank - 1, order, lists.offsets, last->length,
                           false) &&
               axis_lists_end(call, &lists, result);
    last->present = NULL;
    lists.r.values = graph_binary(g, OP_SUBTRACT, order, starts);
    return axis_lists_end(call, &lists, result);
}

/* Rows of the same length, each cut into `pieces` whose lengths differ by at most 1. */
static struct node *piece_offsets(struct context *cx, int64_t rows, int64_t length, int64_t pieces)
{
    int64_t *array;
    struct node *offsets = offsets_create(cx, rows * pieces, &array);
    for (int64_t i = 0; offsets && i <= rows * pieces; i++)
        array[i] = i / pieces * length + i % pieces * (length / pieces) +
                   size_min(i % pieces, length % pieces);
    return offsets;
}

/* Positions in lists, `k` for each, as positions among all their values. */
static struct node *among_all(struct graph *g, struct node *positions, struct node *offsets,
                              int64_t k)
{
    if (!positions)
        return NULL;
    struct layout starts = {{2, {offsets->count - 1, k}}, {0, {1, 0}}};
    return vector_flat(g, graph_binary(g, OP_ADD, graph_reshape(g, positions, &starts.shape),
                                       graph_view(g, offsets, &starts)));
}

/* The positions, among all of x, of the top k of each row. A long row is cut into pieces, which
 * stream and share the threads, and their tops compete. These stay in order, and so do ties. */
static struct node *top_of_rows(struct context *cx, struct node *x, int64_t rows, int64_t k,
                                bool largest)
{
    enum { PIECE_LENGTH = 1 << 16, PIECE_FOR_EACH = 16 };
    struct graph *g = cx->graph;
    int64_t length = x->count / rows;
    int64_t pieces = size_max(size_min(length / PIECE_LENGTH, length / k / PIECE_FOR_EACH), 1);
    struct node *offsets = piece_offsets(cx, rows, length, pieces);
    struct node *top = among_all(g, graph_top_of_lists(g, x, offsets, k, largest), offsets, k);
    if (pieces == 1)
        return top;
    struct node *rivals = vector_gather(g, x, top);
    return rivals ? vector_gather(g, top, top_of_rows(cx, rivals, rows, k, largest)) : NULL;
}

static bool call_topk(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *x = argument_tensor(call, 0);
    int64_t k;
    int axis;
    bool largest;
    if (!x || !argument_integer(call, 1, &k) || !argument_axis(call, 2, x->shape->rank, &axis) ||
        !argument_flag(call, 3, &largest))
        return false;
    int64_t length = x->shape->extent[axis];
    if (k < 0 || k > length)
        return error_set(call->cx->err,
                         "topk needs a k from 0 to %" PRId64
                         ", the length of axis %d, not %" PRId64,
                         length, axis, k);
    if (!(x = graph_ordered(g, swap_with_last(g, x, axis))))
        return false;
    struct shape shape = *x->shape;
    shape.extent[shape.rank - 1] = k;
    x = vector_flat(g, x);
    struct node *top = !x || shape_count(&shape) == 0
                           ? vector_iota(g, 0)
                           : top_of_rows(call->cx, x, x->count / length, k, largest);
    struct node *both[] = {vector_gather(g, x, top),
                           graph_binary(g, OP_REMAINDER, top, graph_integer(g, length))};
    for (size_t i = 0; i < COUNT_OF(both); i++)
        both[i] = swap_with_last(g, graph_reshape(g, both[i], &shape), axis);
    if (!list_of_results(call->cx, both, COUNT_OF(both), result))
        return false;
    ((struct list *)result->list)->names = "values indices";
    return true;
}

#define SORT_PARAMETERS "x, axis=-1, *, descending=false, stable=true, kind='stable'"

static const struct function rows[] = {
    {"sort", SORT_PARAMETERS, call_sort, CORE_SORT,
     "Sort along an axis, always stably. NaN is the largest value, and missing values go last.",
     "sort([[3, 1, 2], [5, 4]])", "[[1,2,3],[4,5]]"},
    {"argsort", SORT_PARAMETERS, call_sort, CORE_ARGSORT, "The positions that would sort x.",
     "argsort([3, 1, 2], descending=true)", "[0,2,1]"},
    {"topk", "x, k, axis=-1, largest=true", call_topk, 0,
     "The k largest values in order, and their indices. Ties go to the lowest index.",
     "topk([5, 9, 1, 9], 3)", "[[9,9,5],[1,3,0]]"},
};

const struct function_group order_functions = FUNCTION_GROUP("Sorts", rows, 0);
