/* Indexing every column alike. */
#include "lang/rows.h"

#include "value/convert.h"
#include "value/ragged.h"
#include "value/tables.h"
#include "value/text_tensor.h"

static bool select_columns(struct context *cx, const struct record *from, struct value names,
                           struct value *result)
{
    const struct list *list;
    struct record *to = list_from(cx, names, &list) ? record_create_like(cx, from, result) : NULL;
    bool keeps_index = from->has_index;
    for (int64_t i = 0; to && i < list->count; i++) {
        if (list->items[i].kind != VALUE_STRING)
            return value_refuse(cx, list->items[i], "the name of a column");
        keeps_index &= strcmp(list->items[i].string, from->fields->key) != 0;
    }
    if (!to || ((to->has_index = keeps_index) &&
                !record_add(cx, to, from->fields->key, from->fields->value)))
        return false;
    for (int64_t i = 0; i < list->count; i++) {
        const char *key = list->items[i].string;
        const struct field *field = NULL;
        struct value column;
        if (!record_get(cx, from, key, &column) ||
            (from->is_table && !record_find_column(cx, from, key, &field)) ||
            !record_add(cx, to, field ? field->key : key, column))
            return false;
    }
    to->is_rows = from->is_rows;
    to->rows = from->rows;
    return true;
}

static bool select_in_fields(struct machine *m, const struct record *from,
                             const struct subscripts *rows, bool is_one, struct value *result)
{
    struct record *to = record_create_like(m->cx, from, result);
    if (to) {
        to->is_table = !is_one;
        to->has_index &= !is_one;
    }
    for (size_t i = 0; to && i < from->count; i++) {
        struct value column = from->fields[i].value;
        if (column.kind == VALUE_RECORD
                ? !select_in_fields(m, column.record, rows, is_one, &column)
                : column.kind != VALUE_UNUSABLE && !index_value(m, column, rows, &column))
            return false;
        if (!record_add(m->cx, to, from->fields[i].key, column))
            return false;
    }
    return to != NULL;
}

static bool has_text(const struct record *table)
{
    for (size_t i = table->has_index; i < table->count; i++)
        if (table->fields[i].value.kind == VALUE_TEXT)
            return true;
    return false;
}

/* One row is a vector of the matrix, where there is one. */
bool rows_select(struct machine *m, struct value record, const struct subscripts *subscripts,
                 struct value *result, bool *done)
{
    struct context *cx = m->cx;
    struct value first = *subscripts->items;
    int64_t rows;
    *done = !subscripts->is_tuple && (first.kind == VALUE_TEXT || text_tensor_suits(first));
    if (*done)
        return select_columns(cx, record.record, first, result);
    if (subscripts->is_tuple)
        return true;
    if (first.kind == VALUE_LIST && first.list->count > 0 && !convert_to_array(cx, &first))
        return false;
    int rank = first.kind == VALUE_TENSOR   ? first.node->shape->rank
               : first.kind == VALUE_RAGGED ? first.ragged->rank
                                            : first.kind == VALUE_LIST || first.kind == VALUE_SLICE;
    bool is_one = (first.kind == VALUE_INTEGER || (first.kind == VALUE_TENSOR && rank == 0)) &&
                  record.record->is_table && has_text(record.record);
    *done = rank == 1 || is_one;
    /* A row whose truth is missing is left out, as in a comparison with NaN. */
    if (first.kind == VALUE_RAGGED && first.ragged->values->dtype == DTYPE_BOOL && *done &&
        !call_simply(cx, "fill_none", first, &(struct value){VALUE_BOOL}, &first))
        return false;
    return !*done || (table_of_columns(cx, &record, &rows) &&
                      select_in_fields(m, record.record, &(struct subscripts){&first, 1, false},
                                       is_one, result) &&
                      (is_one || table_mark_rows(cx, result)));
}
