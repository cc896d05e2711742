/* Making lists and taking their items. */
#include "value/list.h"

#include "base/sizes.h"
#include "tensor/result.h"
#include "value/hold.h"
#include "value/ragged.h"
#include "value/record.h"

struct list *list_create(struct context *cx, size_t capacity, struct value *value)
{
    if (!graph_spend(cx->graph, capacity))
        return NULL;
    struct list *list = arena_alloc(cx->arena, 1, sizeof *list, cx->err);
    if (!list || !(list->items = arena_alloc(cx->arena, capacity, sizeof *list->items, cx->err)))
        return NULL;
    *value = (struct value){VALUE_LIST, .list = list};
    return list;
}

struct list *list_copy(struct context *cx, const struct list *list)
{
    struct list *copy = list_create(cx, (size_t)list->count, &(struct value){0});
    if (!copy)
        return NULL;
    struct value *items = memcpy(copy->items, list->items, (size_t)list->count * sizeof *items);
    *copy = *list;
    copy->items = items;
    copy->holds = 0;
    copy->wholes = NULL;
    copy->stacked = NULL;
    return copy;
}

bool nest_value(struct context *cx, int *depth, struct value item)
{
    if (item.kind == VALUE_SELECTIONS)
        return value_refuse(cx, item, "an item");
    int below = item.kind == VALUE_LIST     ? item.list->depth + 1
                : item.kind == VALUE_RECORD ? item.record->depth + 1
                                            : 0;
    *depth = below > *depth ? below : *depth;
    return below < RESULT_DEPTH_MAX ||
           error_set(cx->err, "lists and records nest deeper than the limit of %d",
                     RESULT_DEPTH_MAX);
}

bool list_append(struct context *cx, struct list *list, struct value item)
{
    if (list->holds > 0)
        value_hold_stored(cx, item, 1);
    list->items[list->count++] = item;
    list->weight = size_min(list->weight + 1 + (item.kind == VALUE_LIST ? item.list->weight : 0),
                            GRAPH_OPERATIONS_MAX + 1);
    return nest_value(cx, &list->depth, item);
}

bool list_of_pieces(struct context *cx, const struct pieces *pieces, int64_t count,
                    struct value *value)
{
    struct list list = {.count = count, .pieces = *pieces};
    *value = (struct value){VALUE_LIST, .list = arena_copy(cx->arena, &list, sizeof list, cx->err)};
    return value->list != NULL;
}

bool list_of_results(struct context *cx, struct node *const *nodes, size_t count,
                     struct value *value)
{
    struct list *list = list_create(cx, count, value);
    if (!list)
        return false;
    list->is_several = true;
    for (size_t i = 0; i < count; i++) {
        struct value item;
        if (!value_tensor(nodes[i], &item) || !list_append(cx, list, item))
            return false;
    }
    return true;
}

bool list_of_shape(struct context *cx, const struct shape *shape, struct value *value)
{
    struct list *list = list_create(cx, (size_t)shape->rank, value);
    if (!list)
        return false;
    list->is_shape = true;
    for (int axis = 0; axis < shape->rank; axis++)
        list->items[list->count++] = value_integer(shape->extent[axis]);
    return true;
}

int64_t pieces_start(const struct pieces *pieces, int64_t index)
{
    wide_int start = (wide_int)index * pieces->length + size_min(index, pieces->longer);
    int64_t extent = pieces->base->shape->extent[pieces->axis];
    return start < extent ? (int64_t)start : extent;
}

struct layout pieces_layout(const struct pieces *pieces, int64_t index)
{
    struct layout layout = layout_contiguous(pieces->base->shape);
    const int64_t *bounds = pieces->bounds;
    int64_t start = bounds ? bounds[2 * index] : pieces_start(pieces, index);
    int64_t end = bounds ? bounds[2 * index + 1] : pieces_start(pieces, index + 1);
    layout_slice(&layout, pieces->axis, start, end - start, 1);
    if (pieces->drops_axis)
        layout_remove_axis(&layout, pieces->axis);
    return layout;
}

bool list_item(struct context *cx, const struct list *list, int64_t index, struct value *item)
{
    if (list->items) {
        *item = list->items[index];
        return true;
    }
    struct layout layout = pieces_layout(&list->pieces, index);
    return value_tensor(graph_view(cx->graph, list->pieces.base, &layout), item);
}

static bool list_of_rows(struct context *cx, const struct ragged *r, struct value *value)
{
    struct list *rows = list_create(cx, (size_t)r->levels[0].count, value);
    for (int64_t i = 0; rows && i < r->levels[0].count; i++) {
        struct value row;
        if (!ragged_row(cx, *r, i, &row) || !list_append(cx, rows, row))
            return false;
    }
    return rows != NULL;
}

bool list_from(struct context *cx, struct value value, const struct list **list)
{
    if (value.kind == VALUE_TENSOR && value.node->shape->rank == 0)
        return error_set(cx->err, "a scalar has no items");
    if (value.kind == VALUE_TENSOR) {
        struct pieces rows = {.base = value.node, .drops_axis = true, .length = 1};
        if (!list_of_pieces(cx, &rows, value.node->shape->extent[0], &value))
            return false;
    } else if (value.kind == VALUE_RAGGED
                   ? !list_of_rows(cx, value.ragged, &value)
                   : value.kind == VALUE_RECORD && !record_keys(cx, value.record, &value)) {
        return false;
    }
    if (value.kind != VALUE_LIST)
        return value_refuse(cx, value, "a list or a tensor");
    *list = value.list;
    return true;
}
