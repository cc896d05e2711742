/* What nested lists would make, going by their items' shapes alone. */
#include "base/sizes.h"
#include "value/nested.h"
#include "value/record.h"

static bool pieces_are_equal(const struct list *list)
{
    const struct pieces *pieces = &list->pieces;
    int64_t last = list->count - 1;
    for (int64_t i = pieces->bounds ? 1 : last; i > 0 && i <= last; i++)
        if (pieces_layout(pieces, i).shape.extent[pieces->axis] !=
            pieces_layout(pieces, 0).shape.extent[pieces->axis])
            return false;
    return true;
}

/* False if the value has no one shape. What is not numeric counts as a scalar. */
static bool measure(struct value value, struct shape *shape)
{
    *shape = value.kind == VALUE_TENSOR ? *value.node->shape
             : value_is_table(value)    ? record_shape(value.record)
                                        : (struct shape){0};
    if (value.kind != VALUE_LIST)
        return value.kind != VALUE_NONE && value.kind != VALUE_RAGGED;
    const struct list *list = value.list;
    if (!list->items && list->count > 0) {
        if (!list->pieces.drops_axis && !pieces_are_equal(list))
            return false;
        *shape = pieces_layout(&list->pieces, 0).shape;
    }
    for (int64_t i = 0; list->items && i < list->count; i++) {
        struct shape item;
        if (!measure(list->items[i], i == 0 ? shape : &item) ||
            (i > 0 && !shape_equal(&item, shape)))
            return false;
    }
    if (shape->rank < RANK_MAX) {
        memmove(shape->extent + 1, shape->extent, (size_t)shape->rank++ * sizeof *shape->extent);
        shape->extent[0] = list->count;
    }
    return true;
}

bool ragged_is_needed(const struct list *list)
{
    return !list->is_several && list->weight <= GRAPH_OPERATIONS_MAX &&
           !measure((struct value){VALUE_LIST, .list = list}, &(struct shape){0});
}

int ragged_rank_of(struct value value)
{
    if (value.kind != VALUE_LIST)
        return value.kind == VALUE_TENSOR   ? value.node->shape->rank
               : value.kind == VALUE_RAGGED ? value.ragged->rank
               : value_is_table(value)      ? record_shape(value.record).rank
                                            : 0;
    const struct list *list = value.list;
    int64_t rank = list->items ? 0 : list->pieces.base->shape->rank - list->pieces.drops_axis;
    for (int64_t i = 0; list->items && i < list->count; i++)
        rank = size_max(rank, ragged_rank_of(list->items[i]));
    return (int)rank + 1;
}

static bool is_literal(struct value value, int rank)
{
    if (value.kind != VALUE_LIST)
        return value.kind == VALUE_NONE || (value_is_number(value) && rank == 0);
    for (int64_t i = 0; value.list->items && i < value.list->count; i++)
        if (!is_literal(value.list->items[i], rank - 1))
            return false;
    return value.list->items != NULL;
}

bool ragged_is_literal(const struct list *list)
{
    struct value value = {VALUE_LIST, .list = list};
    return list->weight <= GRAPH_OPERATIONS_MAX && ragged_rank_of(value) <= RANK_MAX &&
           is_literal(value, ragged_rank_of(value));
}
