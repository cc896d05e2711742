/* Making records and finding their fields. */
#include "value/record.h"

#include "base/spelling.h"
#include "value/alias.h"
#include "value/hold.h"
#include "value/list.h"
#include "value/ragged.h"
#include "value/text_tensor.h"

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
    record->capacity = capacity;
    record->holder.kind = HOLDER_RECORD;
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
    value = value.kind == VALUE_TEXT ? value.text->codes : value;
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

/* After fields have moved or changed. */
static bool index_afresh(struct context *cx, struct record *record)
{
    record->index = (struct table){0};
    record->has_rows = false;
    for (struct field *field = record->fields; field < record->fields + record->count; field++) {
        if (record->is_table)
            note_column(record, field->value);
        if (!table_add(&record->index, cx->arena, field_hash(field->key), field, cx->err))
            return false;
    }
    return true;
}

static bool make_room(struct context *cx, struct record *record)
{
    if (record->count < record->capacity)
        return true;
    size_t capacity = 2 * record->capacity + 2;
    struct field *fields = graph_spend(cx->graph, capacity - record->capacity)
                               ? arena_alloc(cx->arena, capacity, sizeof *fields, cx->err)
                               : NULL;
    if (!fields)
        return false;
    record->fields = memcpy(fields, record->fields, record->count * sizeof *fields);
    record->capacity = capacity;
    return index_afresh(cx, record);
}

static bool admit(struct context *cx, struct record *record, struct value *value)
{
    record->is_rows = false;
    if (!nest_value(cx, &record->depth, *value) || !value_store(cx, value))
        return false;
    if (record->holder.holds_items)
        value_hold(cx, *value, 1);
    return true;
}

bool record_add(struct context *cx, struct record *record, const char *key, struct value value)
{
    if (record_find(record, key))
        return error_set(cx->err, "the key '%s' is given twice", key);
    if (!make_room(cx, record) || !admit(cx, record, &value))
        return false;
    struct field *field = &record->fields[record->count++];
    *field = (struct field){key, value};
    if (record->is_table)
        note_column(record, value);
    return table_add(&record->index, cx->arena, field_hash(key), field, cx->err);
}

bool record_put(struct context *cx, struct record *record, const char *key, struct value value)
{
    struct field *field = (struct field *)record_find(record, key);
    if (!field)
        return record_add(cx, record, key, value);
    if (!admit(cx, record, &value))
        return false;
    if (record->holder.holds_items)
        value_hold(cx, field->value, -1);
    field->value = value;
    return !record->is_table || index_afresh(cx, record);
}

/* The rest of a key that is under another, or NULL. */
static const char *rest_under(const char *key, const char *above)
{
    size_t length = strlen(above);
    return strncmp(key, above, length) == 0 && key[length] == '.' ? key + length + 1 : NULL;
}

bool record_has_under(const struct record *record, const char *key)
{
    for (size_t i = 0; i < record->count; i++)
        if (rest_under(record->fields[i].key, key))
            return true;
    return false;
}

bool record_refuse_key(struct context *cx, const struct record *record, const char *key)
{
    struct spelling spelling = {.word = key};
    for (size_t i = 0; i < record->count; i++)
        spelling_offer(&spelling, record->fields[i].key);
    error_set(cx->err, "the record has no field '%s'", key);
    error_hint(cx->err, "keys(x) lists the fields of x");
    return spelling_hint(&spelling, cx->err);
}

bool record_remove(struct context *cx, struct record *record, const char *key)
{
    const struct field *exact = record_find(record, key);
    size_t count = 0;
    if (!exact && !record_has_under(record, key))
        return record_refuse_key(cx, record, key);
    for (struct field *field = record->fields; field < record->fields + record->count; field++) {
        if (exact ? field != exact : !rest_under(field->key, key)) {
            record->fields[count++] = *field;
            continue;
        }
        record->has_index &= field != record->fields;
        if (record->holder.holds_items)
            value_hold(cx, field->value, -1);
    }
    memset(record->fields + count, 0, (record->count - count) * sizeof *record->fields);
    record->count = count;
    return index_afresh(cx, record);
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
        return alias_check(cx, value->alias, key);
    }
    struct value below;
    struct record *branch = record_create(cx, 0, &below);
    for (size_t i = 0; branch && i < record->count; i++) {
        const char *rest = rest_under(record->fields[i].key, key);
        if (rest && !record_add(cx, branch, rest, record->fields[i].value))
            return false;
    }
    if (!branch || (branch->count == 0 && !record_refuse_key(cx, record, key)))
        return false;
    branch->metadata = record->metadata;
    *value = below;
    return true;
}

bool record_show_one(struct context *cx, const struct record *record, enum record_aspect aspect,
                     size_t index, struct value *item)
{
    const struct field *field = &record->fields[index];
    *item = aspect == RECORD_KEYS ? value_string(field->key) : field->value;
    if (aspect != RECORD_ITEMS)
        return true;
    struct list *pair = list_create(cx, 2, item);
    if (pair)
        pair->is_tuple = true;
    return pair && list_append(cx, pair, value_string(field->key)) &&
           list_append(cx, pair, field->value);
}

bool record_show(struct context *cx, const struct record *record, enum record_aspect aspect,
                 struct value *list)
{
    struct list *all = list_create(cx, record->count, list);
    if (!all)
        return false;
    all->shown = record;
    all->aspect = aspect;
    for (size_t i = 0; i < record->count; i++) {
        struct value item;
        if (!record_show_one(cx, record, aspect, i, &item) || !list_append(cx, all, item))
            return false;
    }
    return true;
}
