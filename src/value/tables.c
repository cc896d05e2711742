/* Columns are paired by name, and an index takes no part. */
#include "value/tables.h"

#include <inttypes.h>

#include "array/vector.h"
#include "base/sizes.h"
#include "graph/exact.h"
#include "tensor/dtypes.h"
#include "value/convert.h"
#include "value/ragged.h"
#include "value/read.h"
#include "value/text_tensor.h"

static bool refuse_column(struct context *cx, const char *key)
{
    error_set(cx->err, "tables meet by the names of their columns, and only one has '%s'", key);
    return error_hint(cx->err, "to pair the columns by position, write array(x) for each table");
}

static bool align(struct context *cx, const struct record *model, struct value *value)
{
    const struct record *table = value->record;
    struct value aligned;
    struct record *to = record_create_like(cx, table, &aligned);
    bool *is_taken = arena_alloc(cx->arena, table->count, sizeof *is_taken, cx->err);
    if (!to || !is_taken ||
        (table->has_index && !record_add(cx, to, table->fields->key, table->fields->value)))
        return false;
    is_taken[0] = table->has_index;
    for (size_t i = model->has_index; i < model->count; i++) {
        const char *key = model->fields[i].key;
        const struct field *field;
        if (!record_find_column(cx, table, key, &field))
            return false;
        if (!field || is_taken[field - table->fields])
            return refuse_column(cx, key);
        is_taken[field - table->fields] = true;
        if (!record_add(cx, to, key, field->value))
            return false;
    }
    for (size_t i = 0; i < table->count; i++)
        if (!is_taken[i])
            return refuse_column(cx, table->fields[i].key);
    *value = aligned;
    return true;
}

bool tables_align(struct context *cx, struct value *values, size_t count)
{
    const struct record *model = NULL;
    for (struct value *x = values; x < values + count; x++) {
        if (!value_is_table(*x))
            continue;
        if (model && x->record != model && !align(cx, model, x))
            return false;
        model = model ? model : x->record;
    }
    return true;
}

bool tables_align_items(struct context *cx, const struct list **list)
{
    size_t count = (*list)->items ? (size_t)(*list)->count : 0, tables = 0;
    for (size_t i = 0; (*list)->depth > 0 && i < count; i++)
        tables += value_is_table((*list)->items[i]);
    if (tables < 2)
        return true;
    struct list *copy = list_copy(cx, *list);
    *list = copy;
    return copy && tables_align(cx, copy->items, count);
}

/* -1 if it has no axis. */
static int64_t length_of(struct value column)
{
    column = column.kind == VALUE_TEXT ? column.text->codes : column;
    return column.kind == VALUE_RAGGED ? column.ragged->levels[0].count
           : column.kind == VALUE_TENSOR && column.node->shape->rank > 0
               ? column.node->shape->extent[0]
               : -1;
}

static bool take_columns(struct context *cx, struct value *value, int64_t *rows);

static bool take_column(struct context *cx, struct field *field, int64_t *rows)
{
    struct value *column = &field->value;
    struct text_tensor text;
    if (column->kind == VALUE_UNUSABLE || column->kind == VALUE_RECORD)
        return column->kind == VALUE_UNUSABLE || take_columns(cx, column, rows);
    if (column->kind == VALUE_LIST &&
        !(text_tensor_suits(*column) ? text_tensor_from(cx, *column, &text) &&
                                           text_tensor_wrap(cx, &text, text.codes, column)
                                     : convert_to_array(cx, column)))
        return false;
    int64_t length = length_of(*column);
    if (length < 0)
        return error_set(cx->err, "the record is no table: its field '%s' is no column",
                         field->key);
    if (*rows >= 0 && length != *rows)
        return error_set(cx->err,
                         "the record is no table: its field '%s' has the length %" PRId64
                         ", and those before it %" PRId64,
                         field->key, length, *rows);
    *rows = length;
    return true;
}

static bool take_columns(struct context *cx, struct value *value, int64_t *rows)
{
    const struct record *from = value->record;
    struct record *to = record_create_like(cx, from, value);
    for (size_t i = 0; to && i < from->count; i++) {
        struct field field = from->fields[i];
        if (!take_column(cx, &field, rows) || !record_add(cx, to, field.key, field.value))
            return false;
    }
    return to != NULL;
}

/* Records of one row each, as a comprehension gives, become one of lists. */
static bool transpose_rows(struct context *cx, struct value *value)
{
    const struct list *rows = value->list;
    const struct record *model = rows->items->record;
    struct record *table = record_create(cx, model->count, value);
    for (size_t i = 0; table && i < model->count; i++) {
        const char *key = model->fields[i].key;
        struct value column;
        struct list *cells = list_create(cx, (size_t)rows->count, &column);
        for (const struct value *row = rows->items; cells && row < rows->items + rows->count;
             row++) {
            const struct field *cell =
                row->kind == VALUE_RECORD && row->record->count == model->count
                    ? record_find(row->record, key)
                    : NULL;
            if (!cell)
                return error_set(cx->err,
                                 "the rows of a table have the same keys, and item %td "
                                 "has not those of the first",
                                 row - rows->items);
            if (!list_append(cx, cells, cell->value))
                return false;
        }
        if (!cells || !record_add(cx, table, key, column))
            return false;
    }
    return table != NULL;
}

bool table_of_rows(struct context *cx, struct value *value)
{
    const struct list *list = value->kind == VALUE_LIST ? value->list : NULL;
    return !list || !list->items || list->count == 0 || list->items->kind != VALUE_RECORD ||
           list->items->record->is_table || transpose_rows(cx, value);
}

bool table_of_columns(struct context *cx, struct value *record, int64_t *rows)
{
    *rows = -1;
    if (!table_of_rows(cx, record))
        return false;
    return record->kind == VALUE_RECORD && !record->record->is_groups
               ? take_columns(cx, record, rows)
               : value_refuse(cx, *record, "a table");
}

bool table_mark_rows(struct context *cx, struct value *value)
{
    struct record *record = (struct record *)value->record;
    struct value same = *value;
    int64_t rows;
    if (record->is_table)
        return true;
    if (!table_of_columns(cx, &same, &rows))
        return false;
    record->is_rows = rows >= 0;
    record->rows = rows;
    return true;
}

bool table_check_exact(struct context *cx, const char *key, struct node *column)
{
    int64_t row = -1;
    if (graph_may_round(column) &&
        !vector_find(cx, graph_truth(cx->graph, graph_rounding_loss(cx->graph, column)), &row))
        return false;
    if (row < 0)
        return true;
    error_set(cx->err,
              "the result is of floats, which cannot hold the integer in row %" PRId64
              " of the column '%s'",
              row, key);
    return error_hint(cx->err, "pick the columns by name, or write f64(x) to round it");
}

struct node *table_as_matrix(struct context *cx, const struct record *table)
{
    const struct field *fields = table->fields + table->has_index;
    size_t count = record_field_count(table);
    struct node **columns = graph_spend(cx->graph, count)
                                ? arena_alloc(cx->arena, count, sizeof(struct node *), cx->err)
                                : NULL;
    enum dtype dtype = DTYPE_BOOL;
    for (size_t i = 0; i < count; i++) {
        if (!columns || !(columns[i] = convert_to_tensor(cx, fields[i].value)))
            return NULL;
        dtype = dtype_promote(dtype, columns[i]->dtype);
    }
    for (size_t i = 0; i < count; i++)
        if ((dtype >= DTYPE_F16 && !table_check_exact(cx, fields[i].key, columns[i])) ||
            !(columns[i] = graph_cast(cx->graph, columns[i], dtype)))
            return NULL;
    return convert_stack(cx, columns, count, 1);
}
