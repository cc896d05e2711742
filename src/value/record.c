/* Making records and finding their fields. */
#include "value/record.h"

#include "base/spelling.h"
#include "value/list.h"
#include "value/ragged.h"

uint64_t field_hash(const char *key)
{
    return table_hash(0, key, strlen(key));
}

bool field_matches(const void *field, const void *key)
{
    return strcmp(((const struct field *)field)->key, key) == 0;
}

struct record *record_create(struct context *cx, size_t capacity, struct value *value)
{
    if (!graph_spend(cx->graph, capacity))
        return NULL;
    struct record *record = arena_alloc(cx->arena, 1, sizeof *record, cx->err);
    if (!record ||
        !(record->fields = arena_alloc(cx->arena, capacity, sizeof *record->fields, cx->err)))
        return NULL;
    *value = (struct value){VALUE_RECORD, .record = record};
    return record;
}

struct record *record_create_like(struct context *cx, const struct record *model,
                                  struct value *value)
{
    struct record *record = record_create(cx, model->count, value);
    if (record) {
        record->is_table = model->is_table;
        record->has_index = model->has_index;
        record->metadata = model->metadata;
    }
    return record;
}

const struct field *record_find(const struct record *record, const char *key)
{
    return table_find(&record->index, field_hash(key), field_matches, key);
}

static void note_column(struct record *table, struct value value)
{
    if (value.kind == VALUE_UNUSABLE)
        return;
    int64_t rows = value.kind == VALUE_TENSOR && value.node->shape->rank == 1 ? value.node->count
                   : value.kind == VALUE_RAGGED && value.ragged->rank == 1
                       ? value.ragged->values->count
                       : -1;
    table->is_table = rows >= 0 && (!table->has_rows || table->rows == rows);
    table->has_index &= table->is_table;
    table->has_rows = true;
    table->rows = rows;
}

struct shape record_shape(const struct record *table)
{
    return (struct shape){2, {table->rows, (int64_t)record_field_count(table)}};
}

bool record_add(struct context *cx, struct record *record, const char *key, struct value value)
{
    if (record_find(record, key))
        return error_set(cx->err, "the key '%s' is given twice", key);
    struct field *field = &record->fields[record->count++];
    *field = (struct field){key, value};
    if (record->is_table)
        note_column(record, value);
    return nest_value(cx, &record->depth, value) &&
           table_add(&record->index, cx->arena, field_hash(key), field, cx->err);
}

bool record_find_column(struct context *cx, const struct record *table, const char *key,
                        const struct field **field)
{
    if ((*field = record_find(table, key)))
        return true;
    for (size_t i = 0; i < table->count; i++) {
        if (!spelling_is_alike(key, table->fields[i].key))
            continue;
        if (*field) {
            error_set(cx->err, "'%s' could be the column '%s' or '%s'", key, (*field)->key,
                      table->fields[i].key);
            return error_hint(cx->err, "give the exact name, as in x[\"%s\"]", (*field)->key);
        }
        *field = &table->fields[i];
    }
    return true;
}

bool record_get(struct context *cx, const struct record *record, const char *key,
                struct value *value)
{
    const struct field *field = record_find(record, key);
    if (!field && record->is_table && !record_find_column(cx, record, key, &field))
        return false;
    if (field) {
        *value = field->value;
        return true;
    }
    struct spelling spelling = {.word = key};
    for (size_t i = 0; i < record->count; i++)
        spelling_offer(&spelling, record->fields[i].key);
    error_set(cx->err, "the record has no field '%s'", key);
    error_hint(cx->err, "keys(x) lists the fields of x");
    return spelling_hint(&spelling, cx->err);
}

bool record_keys(struct context *cx, const struct record *record, struct value *keys)
{
    struct list *list = list_create(cx, record->count, keys);
    for (size_t i = 0; list && i < record->count; i++)
        list->items[list->count++] = (struct value){VALUE_STRING, .string = record->fields[i].key};
    return list != NULL;
}

bool record_values(struct context *cx, const struct record *record, struct value *values)
{
    struct list *list = list_create(cx, record->count, values);
    for (size_t i = 0; list && i < record->count; i++)
        if (!list_append(cx, list, record->fields[i].value))
            return false;
    return list != NULL;
}
