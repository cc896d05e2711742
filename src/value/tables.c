/* Columns are paired by name, and an index takes no part. */
#include "value/tables.h"

#include <inttypes.h>

#include "array/vector.h"
#include "base/sizes.h"
#include "graph/exact.h"
#include "tensor/dtypes.h"
#include "value/convert.h"
#include "value/read.h"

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

static bool check_exact(struct context *cx, const char *key, struct node *column)
{
    int64_t row = -1;
    if (graph_may_round(column) &&
        !vector_find(cx, graph_truth(cx->graph, graph_rounding_loss(cx->graph, column)), &row))
        return false;
    if (row < 0)
        return true;
    error_set(cx->err,
              "the table's matrix is of floats, which cannot hold the integer in row %" PRId64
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
        if ((dtype >= DTYPE_F16 && !check_exact(cx, fields[i].key, columns[i])) ||
            !(columns[i] = graph_cast(cx->graph, columns[i], dtype)))
            return NULL;
    return convert_stack(cx, columns, count, 1);
}
