/* Pieces that follow a rule come in at most two *series*, each of one length. A series is one view
 * of the base. */
#include "lang/pieces.h"

#include "base/sizes.h"
#include "graph/lift.h"

enum {
    MANY_PIECES = 16,
    NARROW_SIZE = 2048 /* bytes of a row that cost less to copy than to ask for */
};

struct series {
    int64_t first, count;
};

static int64_t base_extent(const struct pieces *pieces)
{
    return pieces->base->shape->extent[pieces->axis];
}

bool pieces_are_regular(const struct list *list)
{
    return pieces_follow_rule(list) && list->pieces.base->shape->rank < RANK_MAX &&
           list->count * list->pieces.length == base_extent(&list->pieces);
}

bool pieces_make_base(const struct list *list, int axis)
{
    return pieces_follow_rule(list) && !list->pieces.drops_axis && list->pieces.axis == axis;
}

static struct node *stack_series(struct graph *g, const struct pieces *pieces, struct series series,
                                 int axis)
{
    int64_t stride = layout_contiguous(pieces->base->shape).access.stride[pieces->axis];
    int64_t length = pieces->length + (series.first < pieces->longer);
    struct layout layout = pieces_layout(pieces, series.first);
    layout_insert_axis(&layout, axis, series.count, length * stride);
    return graph_view(g, pieces->base, &layout);
}

struct node *pieces_stack(struct graph *g, const struct list *list, int axis)
{
    return stack_series(g, &list->pieces, (struct series){0, list->count}, axis);
}

static struct list rows_of(struct node *x)
{
    return (struct list){x->shape->extent[0], .pieces = {x, .drops_axis = true, .length = 1}};
}

struct node *pieces_concat(struct graph *g, const struct list *list, int axis)
{
    struct shape shape = pieces_layout(&list->pieces, 0).shape;
    shape.extent[axis] *= list->count;
    return graph_reshape(g, pieces_stack(g, list, axis), &shape);
}

bool pieces_slice(struct context *cx, const struct list *list, int64_t first, int64_t count,
                  struct value *value)
{
    struct pieces part = list->pieces;
    int64_t start = pieces_start(&part, first), end = pieces_start(&part, first + count);
    part.base = graph_slice(cx->graph, part.base, part.axis, start, end - start, 1);
    part.longer = size_max(part.longer - first, 0);
    if (part.longer >= count) {
        part.length++;
        part.longer = 0;
    }
    return part.base && list_of_pieces(cx, &part, count, value);
}

struct mapping {
    struct context *cx;
    piece_function *function;
    void *context;
};

/* Gives the stacked results of a series, or NULL if they must be made one by one. */
static bool map_series(const struct mapping *m, const struct list *list, struct series series,
                       struct node **stacked)
{
    struct graph *g = m->cx->graph;
    struct value piece, result;
    struct node *rows = stack_series(g, &list->pieces, series, 0);
    *stacked = NULL;
    if (!rows || !list_item(m->cx, list, series.first, &piece) ||
        (series.count > 1 &&
         !value_tensor(graph_stand_in(g, rows->dtype, piece.node->shape), &piece)))
        return false;
    size_t before = g->operations;
    if (!m->function(m->context, piece, &result)) {
        bool needs_elements = g->asked_for == piece.node;
        if (needs_elements)
            g->asked_for = NULL;
        return needs_elements;
    }
    if (result.kind != VALUE_TENSOR || result.node->shape->rank == RANK_MAX)
        return true;
    if (series.count == 1) {
        struct layout row = layout_contiguous(result.node->shape);
        layout_insert_axis(&row, 0, 1, 0);
        return (*stacked = graph_view(g, result.node, &row)) != NULL;
    }
    /* The limit does not depend on the way in which a list is made. */
    size_t saved = (g->operations - before) * (size_t)(series.count - 1);
    return result.node->stand_in != piece.node ||
           (graph_lift(g, result.node, rows, stacked) && (!*stacked || graph_spend(g, saved)));
}

/* The one axis on which the rows of two tensors differ; -1 if there is none, and -2 if several. */
static int differing_axis(const struct shape *a, const struct shape *b)
{
    int found = a->rank == b->rank ? -1 : -2;
    for (int axis = 1; axis < a->rank && found != -2; axis++)
        if (a->extent[axis] != b->extent[axis])
            found = found == -1 ? axis - 1 : -2;
    return found;
}

/* Makes pieces of the rows of both. Leaves the base NULL if no rule gives their lengths. */
static bool join_series(struct graph *g, struct node **stacked, struct pieces *joined)
{
    const struct shape *head = stacked[0]->shape, *tail = stacked[1]->shape;
    int axis = differing_axis(head, tail);
    *joined = (struct pieces){.drops_axis = true, .length = 1};
    if (stacked[0]->dtype != stacked[1]->dtype || axis < -1)
        return true;
    if (axis == -1)
        return (joined->base = graph_concat(g, stacked, 2, 0)) != NULL;
    int64_t length = head->extent[axis + 1], rest = tail->extent[axis + 1];
    if (rest < length && tail->extent[0] == 1)
        *joined = (struct pieces){.axis = axis, .length = length};
    else if (rest == length - 1)
        *joined = (struct pieces){.axis = axis, .length = rest, .longer = head->extent[0]};
    else
        return true;
    struct list rows[] = {rows_of(stacked[0]), rows_of(stacked[1])};
    struct node *parts[] = {pieces_concat(g, &rows[0], axis), pieces_concat(g, &rows[1], axis)};
    return (joined->base = graph_concat(g, parts, 2, axis)) != NULL;
}

bool pieces_map(struct context *cx, const struct list *list, piece_function *function,
                void *context, struct value *result, bool *done)
{
    const struct pieces *pieces = &list->pieces;
    *done = false;
    if (!pieces_follow_rule(list) || list->count < MANY_PIECES ||
        list->count > GRAPH_OPERATIONS_MAX || pieces->base->count == 0 || pieces->length == 0 ||
        pieces->base->shape->rank == RANK_MAX)
        return true;
    int64_t head = pieces->longer > 0 ? pieces->longer : base_extent(pieces) / pieces->length;
    struct series series[] = {{0, head}, {head, list->count - head}};
    struct node *stacked[2];
    for (int i = 0; i < 2 && series[i].count > 0; i++) {
        if (!map_series(&(struct mapping){cx, function, context}, list, series[i], &stacked[i]))
            return false;
        if (!stacked[i])
            return true;
    }
    struct pieces results = rows_of(stacked[0]).pieces;
    if (head < list->count && !join_series(cx->graph, stacked, &results))
        return false;
    *done = results.base != NULL;
    return !*done || (graph_spend(cx->graph, (size_t)list->count) &&
                      list_of_pieces(cx, &results, list->count, result));
}

bool pieces_keep_base(struct context *cx, const struct list *list)
{
    struct value piece;
    bool computes_more;
    if (list->count < 2 || list->pieces.base->source || cx->runner->explains)
        return true;
    return list_item(cx, list, 0, &piece) &&
           run_computes_more(cx->runner, piece.node, &computes_more, cx->err) &&
           (!computes_more || run_keep(cx->runner, list->pieces.base, cx->err));
}

static bool are_narrow_columns(const struct list *list)
{
    const struct pieces *pieces = &list->pieces;
    const struct shape *shape = pieces->base->shape;
    int64_t run = pieces->length * shape_count_between(shape, pieces->axis + 1, shape->rank);
    return list->count >= MANY_PIECES && shape_count_between(shape, 0, pieces->axis) > 1 &&
           run * (int64_t)dtype_size(pieces->base->dtype) < NARROW_SIZE;
}

bool pieces_prepare(struct context *cx, struct value *value)
{
    if (value->kind != VALUE_LIST || value->list->items)
        return true;
    const struct list *list = value->list;
    if (cx->runner->explains || !pieces_are_regular(list) || list->pieces.base->count == 0 ||
        !are_narrow_columns(list))
        return pieces_keep_base(cx, list);
    struct node *stacked = pieces_stack(cx->graph, list, 0);
    if (!stacked || !run_keep(cx->runner, stacked, cx->err))
        return false;
    struct list rows = rows_of(stacked);
    return list_of_pieces(cx, &rows.pieces, rows.count, value);
}
