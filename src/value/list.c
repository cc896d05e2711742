/* Making lists and taking their items. */
#include "value/list.h"

#include "base/sizes.h"
#include "tensor/result.h"
#include "value/alias.h"
#include "value/hold.h"
#include "value/iterator.h"
#include "value/quick.h"
#include "value/ragged.h"
#include "value/record.h"
#include "value/text.h"
#include "value/text_tensor.h"

struct list *list_create(struct context *cx, size_t capacity, struct value *value)
{
    if (!graph_spend(cx->graph, capacity))
        return NULL;
    struct list *list = arena_alloc(cx->arena, 1, sizeof *list, cx->err);
    if (!list || !(list->items = arena_alloc(cx->arena, capacity, sizeof *list->items, cx->err)))
        return NULL;
    list->capacity = (int64_t)capacity;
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
    copy->capacity = list->count;
    copy->holder = (struct holder){HOLDER_LIST};
    copy->shown = NULL;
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

static bool make_room(struct context *cx, struct list *list, int64_t count)
{
    if (count <= list->capacity)
        return true;
    if (count > GRAPH_OPERATIONS_MAX)
        return graph_spend(cx->graph, (size_t)count);
    int64_t capacity = size_clamp(2 * list->capacity + 2, count, GRAPH_OPERATIONS_MAX);
    struct value *items = arena_alloc(cx->arena, (size_t)capacity, sizeof *items, cx->err);
    if (!items || !graph_spend(cx->graph, (size_t)(count - list->capacity)))
        return false;
    list->items = memcpy(items, list->items, (size_t)list->count * sizeof *items);
    list->capacity = capacity;
    return true;
}

static int64_t weight_of(struct value item)
{
    return 1 + (item.kind == VALUE_LIST ? item.list->weight : 0);
}

static bool admit(struct context *cx, struct list *list, struct value *item)
{
    if (value_may_hold(item) || item->why) {
        if (!nest_value(cx, &list->depth, *item) || !value_store(cx, item))
            return false;
        if (list->holder.holds_items)
            value_hold(cx, *item, 1);
    }
    list->weight = size_min(list->weight + weight_of(*item), GRAPH_OPERATIONS_MAX + 1);
    return true;
}

bool list_append(struct context *cx, struct list *list, struct value item)
{
    if (!make_room(cx, list, list->count + 1) || !admit(cx, list, &item))
        return false;
    list->items[list->count++] = item;
    return true;
}

bool list_splice(struct context *cx, struct list *list, int64_t start, int64_t removed,
                 const struct value *items, int64_t count)
{
    struct value one,
        *added = count > 1 ? arena_alloc(cx->arena, (size_t)count, sizeof one, cx->err) : &one;
    if (!added || !make_room(cx, list, list->count - removed + count))
        return false;
    for (int64_t i = 0; i < count; i++) {
        added[i] = items[i];
        if (!admit(cx, list, &added[i]))
            return false;
    }
    struct value *place = list->items + start;
    for (int64_t i = 0; i < removed; i++) {
        if (list->holder.holds_items && value_may_hold(&place[i]))
            value_hold(cx, place[i], -1);
        if (list->weight <= GRAPH_OPERATIONS_MAX)
            list->weight = size_max(list->weight - weight_of(place[i]), 0);
    }
    if (count != removed)
        memmove(place + count, place + removed,
                (size_t)(list->count - start - removed) * sizeof one);
    memcpy(place, added, (size_t)count * sizeof one);
    for (list->count += count - removed; removed > count; removed--)
        list->items[list->count + removed - count - 1] = (struct value){0};
    return true;
}

bool list_open(struct context *cx, struct list *list)
{
    list->is_plain = false;
    list->shown = NULL;
    if (list->items && !list->wholes && !list->stacked)
        return true;
    struct list *opened = list_create(cx, (size_t)list->count, &(struct value){0});
    for (int64_t i = 0; opened && i < list->count; i++) {
        struct value item;
        if (!list_item(cx, list, i, &item) || !list_append(cx, opened, item))
            return false;
    }
    if (!opened)
        return false;

    /* The two exchange their contents, and what the list held is then let go with the other. */
    struct list old = *list;
    if (old.holder.holds_items)
        holder_change(cx, &opened->holder, 1);
    struct holder other = opened->holder;
    *list = *opened;
    list->holder = old.holder;
    *opened = old;
    opened->holder = other;
    if (old.holder.holds_items)
        holder_change(cx, &opened->holder, -1);
    return true;
}

bool list_of_pieces(struct context *cx, const struct pieces *pieces, int64_t count,
                    struct value *value)
{
    struct list *list = arena_alloc(cx->arena, 1, sizeof *list, cx->err);
    if (!list)
        return false;
    list->count = count;
    list->pieces = *pieces;
    *value = (struct value){VALUE_LIST, .list = list};
    return pieces->alias || (list->pieces.alias = alias_create(cx));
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

/* A scalar is a copy, and keeps no alias. */
static bool pass_alias(struct context *cx, const struct pieces *pieces, int64_t index,
                       struct value *piece)
{
    const struct shape *shape = piece->node->shape;
    if (!pieces->alias || (shape->rank == 0 && !alias_has_missed_writes(pieces->alias)))
        return true;
    struct range ranges[ALIAS_AXES];
    int count = (int)size_min(pieces->axis + 1, ALIAS_AXES);
    for (int axis = 0; axis < count; axis++)
        ranges[axis] = axis != pieces->axis
                           ? (struct range){0, pieces->base->shape->extent[axis], 1}
                           : (struct range){pieces->bounds ? pieces->bounds[2 * index]
                                                           : pieces_start(pieces, index),
                                            pieces->drops_axis ? 1 : shape->extent[axis], 1};
    struct alias *alias = alias_narrow(cx, pieces->alias, ranges, count,
                                       (uint32_t)pieces->drops_axis << pieces->axis);
    piece->alias = shape->rank > 0 ? alias : NULL;
    return alias && alias_check(cx, alias, NULL);
}

bool list_item(struct context *cx, const struct list *list, int64_t index, struct value *item)
{
    if (list->items) {
        *item = list->items[index];
        return alias_check(cx, item->alias, NULL);
    }
    if (list->step != 0) {
        static const struct value zero = {VALUE_INTEGER};
        *item = zero;
        item->integer = list->start + (wide_int)index * list->step;
        return true;
    }
    const struct pieces *pieces = &list->pieces;
    struct node *piece =
        pieces->drops_axis && pieces->axis == 0 ? quick_pick(cx, pieces->base, index, 1) : NULL;
    if (!piece) {
        struct layout layout = pieces_layout(pieces, index);
        piece = graph_view(cx->graph, pieces->base, &layout);
    }
    return value_tensor(piece, item) && pass_alias(cx, pieces, index, item);
}

static bool list_of_characters(struct context *cx, const char *text, struct value *value)
{
    struct list *list = list_create(cx, (size_t)text_length(text), value);
    for (const char *end; list && *text; text = end) {
        struct value character;
        end = text_skip(text, 1);
        if (!text_copy(cx, text, end, &character) || !list_append(cx, list, character))
            return false;
    }
    return list != NULL;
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
        struct pieces rows = {
            .base = value.node, .drops_axis = true, .length = 1, .alias = value.alias};
        if (!list_of_pieces(cx, &rows, value.node->shape->extent[0], &value))
            return false;
    } else if (value.kind == VALUE_STRING     ? !list_of_characters(cx, value.string, &value)
               : value.kind == VALUE_TEXT     ? !text_tensor_expand(cx, value.text, &value)
               : value.kind == VALUE_ITERATOR ? !iterator_drain(cx, value, &value)
               : value.kind == VALUE_RAGGED
                   ? !list_of_rows(cx, value.ragged, &value)
                   : value.kind == VALUE_RECORD &&
                         !record_show(cx, value.record, RECORD_KEYS, &value)) {
        return false;
    }
    if (value.kind != VALUE_LIST)
        return value_refuse(cx, value, "a list or a tensor");
    *list = value.list;
    return true;
}
