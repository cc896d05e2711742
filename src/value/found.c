/* Making values from data trees, and nodes from recipes. */
#include "value/found.h"

#include "tensor/recipe.h"
#include "value/list.h"
#include "value/number.h"
#include "value/ragged.h"
#include "value/record.h"
#include "value/text_tensor.h"

static struct node *recipe_node(struct graph *g, const struct recipe *recipe)
{
    struct node *x[OP_OPERANDS_MAX] = {0};
    for (int i = 0; i < OP_OPERANDS_MAX && recipe->operands[i]; i++)
        if (!(x[i] = recipe_node(g, recipe->operands[i])))
            return NULL;
    if (recipe->kind == RECIPE_SOURCE)
        return graph_source(g, recipe->source, &(struct shape){1, {recipe->source->count}});
    if (recipe->kind == RECIPE_CONSTANT)
        return graph_constant(g, recipe->dtype, &(struct shape){0}, recipe->constant);
    if (recipe->kind == RECIPE_VIEW)
        return graph_view(g, x[0], recipe->view);
    struct node *node = recipe->op == OP_CAST ? graph_cast(g, x[0], recipe->dtype)
                        : x[2]                ? graph_select(g, x[2], x[0], x[1])
                        : x[1]                ? graph_binary(g, recipe->op, x[0], x[1])
                                              : graph_unary(g, recipe->op, x[0]);
    return node && node->kind == NODE_MAP && node->may_raise
               ? graph_rebuild(g, node, EVENTS_IGNORED, node->inputs)
               : node;
}

static struct node *dense_node(struct graph *g, const struct data *data)
{
    struct shape flat = {1, {shape_count(data->shape)}};
    const struct shape *stored = data->fortran_order ? &flat : data->shape;
    struct node *x = data->recipe ? graph_reshape(g, recipe_node(g, data->recipe), stored)
                                  : graph_source(g, data->source, stored);
    if (!data->fortran_order)
        return x;
    struct layout layout = {.shape = *data->shape};
    int64_t stride = 1;
    for (int axis = 0; axis < layout.shape.rank; stride *= layout.shape.extent[axis++])
        layout.access.stride[axis] = stride;
    return graph_view(g, x, &layout);
}

static bool convert_tensor(struct context *cx, const struct data *data, struct value *value)
{
    if (data->is_number) {
        *value = number_decode(data->source->dtype, data->source->memory);
        return true;
    }
    if (!(data->kind == DATA_DENSE ? value_tensor(dense_node(cx->graph, data), value)
                                   : ragged_of_data(cx, data, value)))
        return false;
    return !data->dictionary ||
           text_tensor_wrap(cx, &(struct text_tensor){data->source->name, data->dictionary}, *value,
                            value);
}

static bool convert_items(struct context *cx, const struct data *data, struct value *value)
{
    struct list *list = NULL;
    struct record *record = NULL;
    if (data->kind == DATA_LIST ? !(list = list_create(cx, data->count, value))
                                : !(record = record_create(cx, data->count, value)))
        return false;
    if (list) {
        list->is_tuple = data->is_tuple;
    } else {
        record->is_table = data->is_table;
        record->has_index = data->has_index;
        record->metadata = data->metadata;
    }
    for (size_t i = 0; i < data->count; i++) {
        struct value item;
        if (!value_from_data(cx, &data->items[i], &item) ||
            !(list ? list_append(cx, list, item)
                   : record_add(cx, record, data->items[i].key, item)))
            return false;
    }
    return true;
}

bool value_from_data(struct context *cx, const struct data *data, struct value *value)
{
    if (data->kind == DATA_NULL)
        *value = (struct value){.kind = VALUE_NONE};
    else if (data->kind == DATA_STRING)
        *value = value_string(data->text);
    else if (data->kind == DATA_UNUSABLE)
        *value = (struct value){VALUE_UNUSABLE, .unusable = data};
    else if (!(data->source ? convert_tensor : convert_items)(cx, data, value))
        return false;
    value->origin = data;
    value->is_stored_whole =
        value->kind == VALUE_TENSOR && data->is_binary && value->node->dtype < DTYPE_F16;
    return true;
}
