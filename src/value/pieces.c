/* Consecutive pieces of one length are one view of their base. */
#include "value/pieces.h"

#include "base/sizes.h"
#include "value/alias.h"

enum { NARROW_SIZE = 2048 }; /* bytes of a row that cost less to copy than to ask for */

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

struct node *pieces_stack_series(struct graph *g, const struct pieces *pieces, struct series series,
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
    return pieces_stack_series(g, &list->pieces, (struct series){0, list->count}, axis);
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
    part.alias = part.alias ? alias_blur(cx, part.alias) : NULL;
    part.longer = size_max(part.longer - first, 0);
    if (part.longer >= count) {
        part.length++;
        part.longer = 0;
    }
    return part.base && list_of_pieces(cx, &part, count, value);
}

static bool are_narrow_columns(const struct list *list)
{
    const struct pieces *pieces = &list->pieces;
    const struct shape *shape = pieces->base->shape;
    int64_t run = pieces->length * shape_count_between(shape, pieces->axis + 1, shape->rank);
    return list->count >= PIECES_MANY && shape_count_between(shape, 0, pieces->axis) > 1 &&
           run * (int64_t)dtype_size(pieces->base->dtype) < NARROW_SIZE;
}

bool pieces_prepare(struct context *cx, struct value *value)
{
    if (value->kind != VALUE_LIST || value->list->items)
        return true;
    const struct list *list = value->list;
    if (cx->runner->explains || !pieces_are_regular(list) || list->pieces.base->count == 0 ||
        !are_narrow_columns(list))
        return true;
    struct node *stacked = pieces_stack(cx->graph, list, 0);
    if (!stacked || !run_keep(cx->runner, stacked, cx->err))
        return false;
    struct list rows = pieces_of_rows(stacked);
    return list_of_pieces(cx, &rows.pieces, rows.count, value);
}
