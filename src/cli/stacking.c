/* Stacking lists as a format needs them. */
#include "cli/stacking.h"

#include <string.h>

#include "library/call/call.h"
#include "value/convert.h"
#include "value/nested.h"
#include "value/record.h"
#include "value/tables.h"

struct node *stacking_to_tensor(struct context *cx, const struct format *format, struct value value,
                                const char *path)
{
    struct node *node = convert_to_tensor(cx, value);
    if (node || (value.kind != VALUE_LIST && value.kind != VALUE_RECORD))
        return node;
    error_set(cx->err, "%s: the format %s holds one tensor: %s", path, format->name,
              cx->err->message);
    error_hint(
        cx->err,
        "to write one file for each item or field, put {} in the path, as in -o 'part-{}.npy'%s",
        value.kind == VALUE_LIST && ragged_is_needed(value.list)
            ? "; dense(x, fill=0) pads unequal items, and fill_none(x, value) replaces nulls"
            : "");
    return NULL;
}

/* What makes no tensor stays as it is. Only a lack of memory is an error. */
static bool try_stacking(struct context *cx, struct value *value)
{
    return value_tensor(convert_to_tensor(cx, *value), value) ||
           !strstr(cx->err->message, "out of memory");
}

static bool stack_parts(struct context *cx, struct value *value);

static bool stack_list(struct context *cx, struct value *value)
{
    return value->kind == VALUE_RECORD ? stack_parts(cx, value)
                                       : value->kind != VALUE_LIST || try_stacking(cx, value);
}

/* Stacks the lists in a list, or in a record and those within it. */
static bool stack_parts(struct context *cx, struct value *value)
{
    struct value whole = *value;
    if (whole.kind == VALUE_RECORD) {
        struct record *record = record_create_like(cx, whole.record, value);
        for (size_t i = 0; record && i < whole.record->count; i++) {
            struct field field = whole.record->fields[i];
            if (!stack_list(cx, &field.value) || !record_add(cx, record, field.key, field.value))
                return false;
        }
        return record != NULL;
    }
    if (whole.kind != VALUE_LIST || whole.list->is_plain || !whole.list->items)
        return true;
    struct list *list = list_create(cx, (size_t)whole.list->count, value);
    for (int64_t i = 0; list && i < whole.list->count; i++) {
        struct value item = whole.list->items[i];
        if (!stack_list(cx, &item) || !list_append(cx, list, item))
            return false;
    }
    return list != NULL;
}

/* Numbers that are missing become NaN. What is no table stays as it is. */
static bool make_series(struct context *cx, struct value *value)
{
    struct value table = *value;
    int64_t rows;
    if (!table_of_columns(cx, &table, &rows) || rows < 0)
        return true;
    struct record *to = record_create_like(cx, table.record, value);
    for (size_t i = 0; to && i < table.record->count; i++) {
        struct field field = table.record->fields[i];
        if ((field.value.kind == VALUE_RAGGED &&
             !(call_simply(cx, "float64", field.value, NULL, &field.value) &&
               call_simply(cx, "fill_none", field.value,
                           &(struct value){VALUE_REAL, .number = {NAN}}, &field.value))) ||
            !record_add(cx, to, field.key, field.value))
            return false;
    }
    return to && table_mark_rows(cx, value);
}

bool stacking_apply(struct context *cx, const struct format *format, struct value *value)
{
    if (format->has_series && !make_series(cx, value))
        return false;
    if (format->has_series && value->kind == VALUE_RECORD)
        return true;
    if (format->stacks && (value->kind == VALUE_LIST || value->kind == VALUE_RECORD))
        return try_stacking(cx, value);
    return !format->bundles || stack_parts(cx, value);
}
