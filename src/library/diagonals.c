/* Diagonals and triangles of matrices. Diagonal k starts k columns to the right of the main one. */
#include <stdlib.h>

#include "base/sizes.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "value/number.h"

/* The number of each element's diagonal, compared with k. */
static struct node *compare_diagonals(struct graph *g, enum op op, int64_t rows, int64_t columns,
                                      int64_t k)
{
    struct node *row = graph_iota(g, &(struct shape){2, {rows, 1}});
    row = graph_binary(g, OP_ADD, row, graph_integer(g, size_clamp(k, -rows, columns)));
    return graph_binary(g, op, vector_iota(g, columns), row);
}

enum triangle { LOWER, UPPER };

static bool call_triangle(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *x = argument_tensor(call, 0);
    int64_t k;
    if (!x || !argument_integer(call, 1, &k))
        return false;
    int rank = x->shape->rank;
    if (rank == 0)
        return error_set(call->cx->err, "%s needs a matrix, not a scalar",
                         function_name(call->function).text);
    bool lower = call->function->detail == LOWER;
    struct node *zero = number_node(call->cx, value_bool(false), x->dtype);
    struct node *below =
        compare_diagonals(g, lower ? OP_LESS_EQUAL : OP_LESS,
                          x->shape->extent[size_max(rank - 2, 0)], x->shape->extent[rank - 1], k);
    return value_tensor(graph_select(g, below, lower ? x : zero, lower ? zero : x), result);
}

/* The diagonals become the last axis. */
static struct node *diagonal(struct graph *g, struct node *x, int64_t k, int down, int across)
{
    struct layout layout = layout_contiguous(x->shape);
    int64_t rows = layout.shape.extent[down], columns = layout.shape.extent[across];
    k = size_clamp(k, -rows, columns);
    int64_t row = size_max(-k, 0), column = size_max(k, 0);
    int64_t length = size_min(rows - row, columns - column);
    layout_slice(&layout, down, row, length, 1);
    layout_slice(&layout, across, column, length, 1);
    int64_t stride = length > 1 ? layout.access.stride[down] + layout.access.stride[across] : 0;
    layout_remove_axis(&layout, down > across ? down : across);
    layout_remove_axis(&layout, down > across ? across : down);
    layout_insert_axis(&layout, layout.shape.rank, length, stride);
    return graph_view(g, x, &layout);
}

static bool call_diagonal(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    int64_t k;
    int down, across;
    if (x && x->shape->rank < 2)
        return error_set(call->cx->err, "%s needs two axes, and the shape is %s",
                         function_name(call->function).text, shape_text(x->shape).text);
    if (!x || !argument_integer(call, 1, &k) || !argument_axis(call, 2, x->shape->rank, &down) ||
        !argument_axis(call, 3, x->shape->rank, &across))
        return false;
    if (down == across)
        return error_set(call->cx->err, "axis %d is given twice", down);
    return value_tensor(diagonal(call->g, x, k, down, across), result);
}

static bool call_trace(struct call *call, struct value *result)
{
    struct argument arguments[] = {{0}, {"axis", value_integer(-1)}, {"dtype", call->arguments[4]}};
    return call_diagonal(call, &arguments[0].value) &&
           call_function(call->cx, "sum", arguments, COUNT_OF(arguments), false, result);
}

/* Above the main diagonal a value's number is its row, and below it its column. */
static struct node *diagonal_matrix(struct context *cx, struct node *x, int64_t k)
{
    struct graph *g = cx->graph;
    struct node *zero = number_node(cx, value_bool(false), x->dtype);
    struct node *parts[] = {
        x, graph_broadcast(g, zero, &(struct shape){1, {llabs(size_max(k, -INT64_MAX))}})};
    if (!(x = graph_concat(g, parts, COUNT_OF(parts), 0)))
        return NULL;
    struct node *on = compare_diagonals(g, OP_EQUAL, x->count, x->count, k);
    return graph_select(g, on, k > 0 ? graph_reshape(g, x, &(struct shape){2, {x->count, 1}}) : x,
                        zero);
}

static bool call_diag(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    int64_t k;
    if (!x || !argument_integer(call, 1, &k))
        return false;
    if (x->shape->rank != 1 && x->shape->rank != 2)
        return error_set(call->cx->err, "diag needs a vector or a matrix, and the shape is %s",
                         shape_text(x->shape).text);
    return value_tensor(x->shape->rank == 1 ? diagonal_matrix(call->cx, x, k)
                                            : diagonal(call->g, x, k, 0, 1),
                        result);
}

static const struct function rows[] = {
    {"tril", "x, k=0", call_triangle, LOWER, "Zeros above diagonal k of the last two axes.",
     "tril([[1, 2], [3, 4]])", "[[1,0],[3,4]]"},
    {"triu", "x, k=0", call_triangle, UPPER, "Zeros below diagonal k of the last two axes.",
     "triu([[1, 2], [3, 4]])", "[[1,2],[0,4]]"},
    {"diag", "x, k=0", call_diag, 0,
     "Diagonal k of a matrix; or for a vector, the matrix with it there and zeros elsewhere.",
     "diag([1, 2])", "[[1,0],[0,2]]"},
    {"diagonal", "x, offset=0, axis1=0, axis2=1", call_diagonal, 0,
     "The diagonals over two axes, as a new last axis.", "diagonal([[1, 2], [3, 4]])", "[1,4]"},
    {"trace", "x, offset=0, axis1=0, axis2=1, dtype=None", call_trace, 0,
     "The sums of the diagonals over two axes.", "trace([[1, 2], [3, 4]])", "5"},
};

const struct function_group diagonal_functions = FUNCTION_GROUP("Diagonals", rows, GROUP_MOVES);
