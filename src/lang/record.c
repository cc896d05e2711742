/* Making records and finding their fields. */
#include "lang/record.h"

#include "base/spelling.h"
#include "lang/list.h"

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

const struct field *record_find(const struct record *record, const char *key)
{
    return table_find(&record->index, field_hash(key), field_matches, key);
}

bool record_add(struct context *cx, struct record *record, const char *key, struct value value)
{
    if (record_find(record, key))
        return error_set(cx->err, "the key '%s' is given twice", key);
    struct field *field = &record->fields[record->count++];
    *field = (struct field){key, value};
    return nest_value(cx, &record->depth, value) &&
           table_add(&record->index, cx->arena, field_hash(key), field, cx->err);
}

bool record_get(struct context *cx, const struct record *record, const char *key,
                struct value *value)
{
    const struct field *field = record_find(record, key);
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
