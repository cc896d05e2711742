/* Every record must have the keys of the first, in any order. */
#include "library/call/by_key.h"

#include <inttypes.h>

#include "library/call/call.h"
#include "value/record.h"
#include "value/tables.h"

static bool has_plain_record(const struct list *list)
{
    for (int64_t i = 0; i < list->count; i++)
        if (list->items[i].kind == VALUE_RECORD && !list->items[i].record->is_table)
            return true;
    return false;
}

bool by_key_applies(const struct call *call)
{
    struct value first = call->arguments[0];
    return first.kind == VALUE_LIST && first.list->items && first.list->count > 0 &&
           first.list->items->kind == VALUE_RECORD && has_plain_record(first.list);
}

static bool refuse_key(struct context *cx, const char *key, int64_t number)
{
    return error_set(
        cx->err, "the records have different keys: of items 0 and %" PRId64 ", only one has '%s'",
        number, key);
}

static bool check_keys(struct context *cx, const struct list *records)
{
    for (int64_t i = 1; i < records->count; i++) {
        if (records->items[i].kind != VALUE_RECORD)
            return value_refuse(cx, records->items[i], "a record, as the first item is");
        const struct record *a = records->items->record, *b = records->items[i].record;
        const struct record *larger = a->count >= b->count ? a : b;
        for (size_t j = 0; j < larger->count; j++)
            if (!record_find(larger == a ? b : a, larger->fields[j].key))
                return refuse_key(cx, larger->fields[j].key, i);
    }
    return true;
}

static bool call_for_key(const struct call *call,
                         bool (*run)(struct call *call, struct value *result), const char *key,
                         struct value *result)
{
    struct context *cx = call->cx;
    const struct list *records = call->arguments[0].list;
    struct call inner = *call;
    struct list *fields = list_create(cx, (size_t)records->count, inner.arguments);
    bool is_stored_whole = false;
    for (int64_t i = 0; fields && i < records->count; i++) {
        struct value field = record_find(records->items[i].record, key)->value;
        is_stored_whole |= field.is_stored_whole;
        if (!list_append(cx, fields, field))
            return false;
    }
    if (!fields || !run(&inner, result))
        return error_set(cx->err, "in the field '%s': %s", key, cx->err->message);
    result->is_stored_whole = is_stored_whole;
    return true;
}

bool by_key_call(const struct call *call, bool (*run)(struct call *call, struct value *result),
                 struct value *result)
{
    struct context *cx = call->cx;
    struct value axis = call->arguments[1];
    if (!(call->entry->traits & TRAIT_MOVES) && (axis.kind != VALUE_INTEGER || axis.integer != 0)) {
        error_set(cx->err, "%s of a list of records goes key by key, and only along the list",
                  call->entry->name.text);
        return error_hint(cx->err, "add axis=0");
    }
    const struct record *model = call->arguments[0].list->items->record;
    struct record *record =
        check_keys(cx, call->arguments[0].list) ? record_create_like(cx, model, result) : NULL;
    for (size_t i = 0; record && i < model->count; i++) {
        struct value field;
        if (!call_for_key(call, run, model->fields[i].key, &field) ||
            !record_add(cx, record, model->fields[i].key, field))
            return false;
    }
    return record && (!model->is_rows || axis.kind != VALUE_INTEGER || axis.integer != 0 ||
                      strcmp(call->entry->name.text, "concat") != 0 || table_mark_rows(cx, result));
}

bool by_key_joins_tables(const struct call *call)
{
    struct value first = call->arguments[0], axis = call->arguments[1];
    if (first.kind != VALUE_LIST || !first.list->items || axis.kind != VALUE_INTEGER ||
        (axis.integer != 0 && axis.integer != -2) || strcmp(call->entry->name.text, "concat") != 0)
        return false;
    for (int64_t i = 0; i < first.list->count; i++)
        if (!value_is_table(first.list->items[i]))
            return false;
    return first.list->count > 0;
}

bool by_key_join_tables(const struct call *call, struct value *result)
{
    struct value tables = call->arguments[0];
    return tables_align_items(call->cx, &tables.list) &&
           call_simply(call->cx, "_concat_tables", tables, NULL, result);
}
