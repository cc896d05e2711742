/* From operands to results. */
#include "value/lineage.h"

#include "value/list.h"
#include "value/record.h"

/* An error if the tables have the same names, as they would meet, in different orders. */
static bool check_order(struct context *cx, const struct record *a, const struct record *b)
{
    bool differs = false;
    if (a == b || record_field_count(a) != record_field_count(b))
        return true;
    for (size_t i = 0; i < record_field_count(a); i++) {
        const struct field *field;
        if (!record_find_column(cx, b, a->fields[i + a->has_index].key, &field))
            return false;
        if (!field)
            return true;
        differs |= field != &b->fields[i + b->has_index];
    }
    if (!differs)
        return true;
    error_set(cx->err, "these come from tables that have their columns in different orders");
    return error_hint(cx->err, "let the whole tables meet, which is by name, as in (x - y)[1:]; "
                               "to pair the columns by position, write array(y) for a table");
}

/* Of several tables the first counts, because the others are aligned with it. */
static bool add(struct context *cx, struct value value, struct lineage *lineage, bool *has_table)
{
    bool is_table = value_is_table(value);
    const struct record *columns = !is_table ? value.columns : *has_table ? NULL : value.record;
    *has_table |= is_table;
    lineage->is_stored_whole |= value.is_stored_whole;
    if (columns && lineage->columns && !check_order(cx, lineage->columns, columns))
        return false;
    lineage->columns = lineage->columns ? lineage->columns : columns;
    return true;
}

bool lineage_gather(struct context *cx, const struct value *operands, size_t count,
                    struct lineage *lineage)
{
    bool has_table = false;
    *lineage = (struct lineage){0};
    for (const struct value *x = operands; x < operands + count; x++) {
        bool has_items = x->kind == VALUE_LIST && x->list->items && !x->list->is_plain;
        for (int64_t i = 0; i < (has_items ? x->list->count : 1); i++)
            if (!add(cx, has_items ? x->list->items[i] : *x, lineage, &has_table))
                return false;
    }
    return true;
}

void lineage_pass_on(struct lineage lineage, struct value *result)
{
    if (result->kind != VALUE_TENSOR)
        return;
    const struct shape *shape = result->node->shape;
    const struct record *table = lineage.columns;
    bool has_columns = table && shape->rank > 0 &&
                       shape->extent[shape->rank - 1] == (int64_t)record_field_count(table);
    result->columns = has_columns ? table : NULL;
    result->is_stored_whole = lineage.is_stored_whole && result->node->dtype < DTYPE_F16;
}
