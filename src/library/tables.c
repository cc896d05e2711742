/* For the functions on tables that are written in the language: making them, and their text. */
#include "value/tables.h"
#include "array/ragged/ragged.h"
#include "array/vector.h"
#include "library/call/arguments.h"
#include "value/convert.h"
#include "value/record.h"
#include "value/text_tensor.h"

enum record_sort { PLAIN_TABLE, GROUPS, PLAIN_RECORD };

/* The same fields, in a record of another sort. */
static bool call_remake(struct call *call, struct value *result)
{
    const struct record *from = call->arguments[0].record;
    struct record *to = record_create(call->cx, from->count, result);
    if (!to)
        return false;
    to->is_groups = call->function->detail == GROUPS;
    to->is_table = call->function->detail == PLAIN_TABLE;
    to->has_index = to->is_table && call->arguments[1].integer;
    for (size_t i = 0; i < from->count; i++)
        if (!record_add(call->cx, to, from->fields[i].key, from->fields[i].value))
            return false;
    return call->function->detail != PLAIN_TABLE || table_mark_rows(call->cx, result);
}

static bool call_has_index(struct call *call, struct value *result)
{
    *result = value_bool(call->arguments[0].record->has_index);
    return true;
}

static bool call_columns(struct call *call, struct value *result)
{
    int64_t rows;
    *result = call->arguments[0];
    return table_of_columns(call->cx, result, &rows);
}

/* The name of the one that is meant, in any letter case. */
static bool call_column_name(struct call *call, struct value *result)
{
    const struct record *table = call->arguments[0].record;
    const struct field *field;
    struct value name = call->arguments[1];
    if (name.kind != VALUE_STRING)
        return value_refuse(call->cx, name, "the name of a column");
    if (!record_find_column(call->cx, table, name.string, &field))
        return false;
    if (!field)
        return record_refuse_key(call->cx, table, name.string);
    *result = value_string(field->key);
    return true;
}

static bool call_check_exact(struct call *call, struct value *result)
{
    struct value column = call->arguments[1];
    *result = column;
    return table_check_exact(call->cx, call->arguments[0].string,
                             column.kind == VALUE_RAGGED ? column.ragged->values : column.node);
}

static bool call_is_doubtful(struct call *call, struct value *result)
{
    bool is_doubtful;
    bool is_known = text_tensor_is_doubtful(call->cx, call->arguments[0], &is_doubtful);
    *result = value_bool(is_doubtful);
    return is_known;
}

static bool call_check_order(struct call *call, struct value *result)
{
    *result = call->arguments[0];
    return text_tensor_check_order(call->cx, *result);
}

static bool call_codes(struct call *call, struct value *result)
{
    *result = call->arguments[0].text->codes;
    return true;
}

/* All that its dictionary has, as text. */
static bool call_words(struct call *call, struct value *result)
{
    struct text_tensor text;
    return text_tensor_from(call->cx, call->arguments[0], &text) &&
           value_tensor(
               graph_cast(call->g, vector_iota(call->g, text.dictionary->count), DTYPE_I32),
               result) &&
           text_tensor_wrap(call->cx, &text, *result, result);
}

static const struct function rows[] = {
    {"_table", "columns, has_index=false", call_remake, PLAIN_TABLE},
    {"_groups", "fields", call_remake, GROUPS},
    {"_fields", "groups", call_remake, PLAIN_RECORD},
    {"_has_index", "table", call_has_index},
    {"_columns", "record", call_columns},
    {"_column_name", "table, name", call_column_name},
    {"_check_exact", "name, column", call_check_exact},
    {"_is_doubtful", "column", call_is_doubtful},
    {"_check_order", "column", call_check_order},
    {"_codes", "text", call_codes},
    {"_words", "text", call_words},
};

const struct function_group table_functions = FUNCTION_GROUP("Tables", rows, TRAIT_PASSES);
