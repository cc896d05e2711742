/* Describing values, and making them from what readers found. */
#include "value/value.h"

#include "value/callable.h"
#include "value/list.h"
#include "value/ragged.h"
#include "value/record.h"

const char *value_kind_name(struct value value)
{
    static const char *const names[] = {[VALUE_NONE] = "null",
                                        [VALUE_BOOL] = "a bool",
                                        [VALUE_INTEGER] = "an integer",
                                        [VALUE_REAL] = "a float",
                                        [VALUE_COMPLEX] = "a complex number",
                                        [VALUE_TENSOR] = "a tensor",
                                        [VALUE_RAGGED] = "a ragged tensor",
                                        [VALUE_LIST] = "a list",
                                        [VALUE_RECORD] = "a record",
                                        [VALUE_STRING] = "a string",
                                        [VALUE_DTYPE] = "a dtype",
                                        [VALUE_SLICE] = "a slice",
                                        [VALUE_ELLIPSIS] = "'...'",
                                        [VALUE_FUNCTION] = "a function",
                                        [VALUE_MODULE] = "a module",
                                        [VALUE_ITERATOR] = "an iterator",
                                        [VALUE_UNSET] = "nothing",
                                        [VALUE_SELECTIONS] = "a selection",
                                        [VALUE_UNUSABLE] = "data that is not numeric"};
    return names[value.kind];
}

void value_write_refusal(struct context *cx, struct value value, const char *wanted)
{
    if (value.kind == VALUE_UNUSABLE) {
        error_set(cx->err, "%s", value.unusable->reason);
        if (value.unusable->hint)
            error_hint(cx->err, "%s", value.unusable->hint);
        return;
    }
    error_set(cx->err, "expected %s, found %s", wanted, value_kind_name(value));
    if (value.kind == VALUE_FUNCTION)
        error_hint(cx->err, "to call it, write %s(...)", value.callable->name);
    if (value.kind == VALUE_RECORD && value.record->count > 0)
        error_hint(cx->err, "pick a field, as in x[\"%s\"]; keys(x) lists them",
                   value.record->fields[0].key);
}

static struct node *dense_node(struct graph *g, const struct data *data)
{
    if (!data->fortran_order)
        return graph_source(g, data->source, data->shape);
    struct layout layout = {.shape = *data->shape};
    int64_t stride = 1;
    for (int axis = 0; axis < layout.shape.rank; stride *= layout.shape.extent[axis++])
        layout.access.stride[axis] = stride;
    struct shape flat = {1, {shape_count(data->shape)}};
    return graph_view(g, graph_source(g, data->source, &flat), &layout);
}

static bool convert_data(struct context *cx, const struct data *data, struct value *value)
{
    if (data->kind == DATA_DENSE)
        return value_tensor(dense_node(cx->graph, data), value);
    if (data->kind == DATA_RAGGED)
        return ragged_of_data(cx, data, value);
    if (data->kind == DATA_NULL) {
        *value = (struct value){.kind = VALUE_NONE};
        return true;
    }
    if (data->kind == DATA_UNUSABLE) {
        *value = (struct value){VALUE_UNUSABLE, .unusable = data};
        return true;
    }
    struct list *list = NULL;
    struct record *record = NULL;
    if (data->kind == DATA_LIST ? !(list = list_create(cx, data->count, value))
                                : !(record = record_create(cx, data->count, value)))
        return false;
    if (record) {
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
    if (!convert_data(cx, data, value))
        return false;
    value->origin = data;
    value->is_stored_whole = data->is_binary && data->source->dtype < DTYPE_F16;
    return true;
}
