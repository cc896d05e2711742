/* Walking the arguments of a call for storage dtypes. */
#include "library/call/widen.h"

#include "library/call/entry.h"
#include "tensor/dtypes.h"
#include "value/list.h"
#include "value/ragged.h"
#include "value/record.h"

static bool widen_node(struct graph *g, struct node **x)
{
    return !dtype_is_storage((*x)->dtype) || (*x = graph_widen(g, *x));
}

static bool widen(struct context *cx, struct value *value);

static bool widen_list(struct context *cx, struct value *value)
{
    const struct list *list = value->list;
    if (list->is_plain)
        return true;
    if (!list->items) {
        struct pieces pieces = list->pieces;
        struct value widened;
        if (!widen_node(cx->graph, &pieces.base) ||
            !list_of_pieces(cx, &pieces, list->count, &widened))
            return false;
        value->list = widened.list;
        return true;
    }
    struct list *copy = list_copy(cx, list);
    value->list = copy;
    for (int64_t i = 0; copy && i < list->count; i++)
        if (!widen(cx, &copy->items[i]))
            return false;
    return copy != NULL;
}

static bool widen_record(struct context *cx, struct value *value)
{
    const struct record *record = value->record;
    struct record *copy = record_create_like(cx, record, value);
    for (size_t i = 0; copy && i < record->count; i++) {
        struct field field = record->fields[i];
        if (!widen(cx, &field.value) || !record_add(cx, copy, field.key, field.value))
            return false;
    }
    return copy != NULL;
}

static bool widen(struct context *cx, struct value *value)
{
    if (value->kind == VALUE_LIST)
        return widen_list(cx, value);
    if (value->kind == VALUE_RECORD)
        return widen_record(cx, value);
    if (value->kind != VALUE_RAGGED || !dtype_is_storage(value->ragged->values->dtype))
        return value->kind != VALUE_TENSOR || widen_node(cx->graph, &value->node);
    struct ragged r = *value->ragged;
    return widen_node(cx->graph, &r.values) && ragged_value(cx, &r, value);
}

static bool check_dtype(struct call *call, struct value value)
{
    enum dtype dtype = value.kind == VALUE_DTYPE ? value.dtype : DTYPE_BOOL;
    if (value.kind == VALUE_STRING)
        dtype_from_name(value.string, &dtype);
    if (!dtype_is_storage(dtype))
        return true;
    error_set(call->cx->err, "%s cannot compute in %s, which is only for storing",
              call->entry->name.text, dtype_name(dtype));
    return error_hint(call->cx->err, "cast the result, as in astype(x, %s)", dtype_name(dtype));
}

bool widen_arguments(struct call *call)
{
    unsigned traits = call->entry->traits;
    if (traits & TRAIT_MOVES)
        return true;
    for (int i = 0; i < call->count; i++)
        if ((!(traits & TRAIT_ELEMENTWISE) && !check_dtype(call, call->arguments[i])) ||
            (call->g->has_storage_dtype && !widen(call->cx, &call->arguments[i])))
            return false;
    return true;
}
