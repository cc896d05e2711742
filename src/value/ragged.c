/* Between ragged tensors, values and what readers found. */
#include "value/ragged.h"

bool ragged_of(struct context *cx, struct value array, struct ragged *r)
{
    if (array.kind == VALUE_RAGGED) {
        *r = *array.ragged;
        return true;
    }
    const struct shape *shape = array.node->shape;
    if (shape->rank == 0)
        return error_set(cx->err, "expected a tensor with an axis, found a scalar");
    *r = (struct ragged){shape->rank, .values = vector_flat(cx->graph, array.node)};
    for (int axis = 0; axis < r->rank; axis++)
        r->levels[axis] = (struct level){ragged_lists(r, axis) * shape->extent[axis],
                                         .length = shape->extent[axis]};
    return r->values != NULL;
}

/* Leaves `node` NULL for no array. */
static bool wrap_array(struct graph *g, enum dtype dtype, int64_t count, const void *array,
                       struct node **node)
{
    return !array || (*node = vector_in_memory(g, dtype, count, array));
}

bool ragged_of_data(struct context *cx, const struct data *data, struct value *value)
{
    struct graph *g = cx->graph;
    struct ragged r = {.rank = data->nesting->rank};
    for (int axis = 0; axis < r.rank; axis++) {
        const struct nesting_axis *from = &data->nesting->axes[axis];
        struct level *level = &r.levels[axis];
        *level = (struct level){from->count, .length = from->length};
        if (!wrap_array(g, DTYPE_I64, ragged_lists(&r, axis) + 1, from->offsets, &level->offsets) ||
            !wrap_array(g, DTYPE_BOOL, from->count, from->present, &level->present))
            return false;
    }
    if (data->present && !(ragged_last(&r)->present = graph_source(
                               g, data->present, &(struct shape){1, {data->present->count}})))
        return false;
    r.values = graph_source(g, data->source, &(struct shape){1, {data->source->count}});
    return ragged_value(cx, &r, value);
}

bool ragged_value(struct context *cx, const struct ragged *r, struct value *value)
{
    struct shape shape;
    bool dense = ragged_shape(r, &shape);
    for (int axis = 0; axis < r->rank; axis++)
        dense &= !r->levels[axis].present;
    if (dense || !r->values)
        return value_tensor(graph_reshape(cx->graph, r->values, &shape), value);
    *value = (struct value){VALUE_RAGGED, .ragged = arena_copy(cx->arena, r, sizeof *r, cx->err)};
    return value->ragged != NULL;
}

bool ragged_row(struct context *cx, struct ragged r, int64_t index, struct value *row)
{
    const bool *present = r.levels[0].present ? vector_force(cx, r.levels[0].present) : NULL;
    if (r.levels[0].present && !present)
        return false;
    *row = (struct value){.kind = VALUE_NONE};
    if (present && !present[index])
        return true;
    return ragged_enter_row(cx, &r, index) && ragged_value(cx, &r, row);
}
