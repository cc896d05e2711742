/* Going down through the type of each column to its values. */
#include "base/sizes.h"
#include "io/archive.h"
#include "io/parquet/libduckdb/calls.h"
#include "io/parquet/libduckdb/column.h"
#include "io/parquet/libduckdb/footer.h"
#include "io/plugin.h"

struct parquet_table {
    struct parquet_footer footer;
    struct error *err;
    duckdb_logical_type *types; /* of the columns */
    size_t type_count, next_leaf;
};

static bool fail_schema(const struct parquet_table *table)
{
    return error_set(table->err, "%s: corrupt: its schema does not match its columns",
                     table->footer.input->name);
}

/* That of text is the dtype of its codes. DTYPE_COUNT if it is not read. */
static enum dtype dtype_of(duckdb_type id)
{
    static const struct {
        duckdb_type id;
        enum dtype dtype;
    } types[] = {{DUCKDB_TYPE_BOOLEAN, DTYPE_BOOL},  {DUCKDB_TYPE_TINYINT, DTYPE_I8},
                 {DUCKDB_TYPE_SMALLINT, DTYPE_I16},  {DUCKDB_TYPE_INTEGER, DTYPE_I32},
                 {DUCKDB_TYPE_BIGINT, DTYPE_I64},    {DUCKDB_TYPE_UTINYINT, DTYPE_U8},
                 {DUCKDB_TYPE_USMALLINT, DTYPE_U16}, {DUCKDB_TYPE_UINTEGER, DTYPE_U32},
                 {DUCKDB_TYPE_UBIGINT, DTYPE_U64},   {DUCKDB_TYPE_FLOAT, DTYPE_F32},
                 {DUCKDB_TYPE_DOUBLE, DTYPE_F64},    {DUCKDB_TYPE_VARCHAR, DTYPE_I32}};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (types[i].id == id)
            return types[i].dtype;
    return DTYPE_COUNT;
}

static const char *what_is(duckdb_type id)
{
    return id == DUCKDB_TYPE_DECIMAL ? "a column of decimals"
           : id == DUCKDB_TYPE_BLOB  ? "a column of bytes"
           : id == DUCKDB_TYPE_MAP   ? "a column of maps"
           : id == DUCKDB_TYPE_LIST || id == DUCKDB_TYPE_STRUCT
               ? "a column that nests too deeply"
               : "a column of dates, times or another type that is no number and no text";
}

/* Nulls further up count for a field of a structure too, so its own statistics do not tell. */
static bool describe_values(struct parquet_table *table, struct parquet_column model,
                            duckdb_type id, const struct tree_place *place, struct data *data)
{
    struct input *input = model.input;
    if (table->next_leaf >= table->footer.leaf_count)
        return fail_schema(table);
    const struct parquet_leaf *leaf = &table->footer.leaves[table->next_leaf++];
    model.name = place->name;
    model.is_text = id == DUCKDB_TYPE_VARCHAR;
    model.dtype = id == DUCKDB_TYPE_FLOAT && leaf->is_half ? DTYPE_F16 : dtype_of(id);
    model.nulls = model.step_count > 0 ? -1 : leaf->nulls;
    if (!tree_wants(input, place->path))
        return true;
    if (model.dtype == DTYPE_COUNT)
        return tree_refuse_type(input->arena, place->name, what_is(id), data, table->err);
    struct parquet_column *column = arena_copy(input->arena, &model, sizeof model, table->err);
    return column && (column_data(column, data, table->err) ||
                      tree_refuse(input->arena, data, REFUSED_DAMAGE, table->err));
}

static bool describe(struct parquet_table *table, struct parquet_column model,
                     duckdb_logical_type type, const struct tree_place *place, struct data *data);

/* Takes over the type. */
static bool describe_below(struct parquet_table *table, struct parquet_column model, int step,
                           duckdb_logical_type type, const struct tree_place *place,
                           struct data *data)
{
    model.steps[model.step_count++] = step;
    model.depth += step < 0;
    bool is_described = describe(table, model, type, place, data);
    duckdb_destroy_logical_type(&type);
    return is_described;
}

static bool describe_fields(struct parquet_table *table, const struct parquet_column *model,
                            duckdb_logical_type type, const struct tree_place *place,
                            struct data *record)
{
    struct arena *arena = model->input->arena;
    record->kind = DATA_RECORD;
    for (idx_t i = 0; i < duckdb_struct_type_child_count(type); i++) {
        char *key = duckdb_struct_type_child_name(type, i);
        struct data *item = tree_add(arena, record, key ? key : "", table->err);
        struct tree_place below;
        duckdb_free(key);
        if (!item || !tree_descend(arena, place, item->key, &below, table->err) ||
            !describe_below(table, *model, (int)i, duckdb_struct_type_child_type(type, i), &below,
                            item))
            return false;
    }
    return true;
}

/* Takes over the type. */
static size_t count_leaves(duckdb_logical_type type)
{
    duckdb_type id = duckdb_get_type_id(type);
    size_t count = id == DUCKDB_TYPE_MAP ? count_leaves(duckdb_map_type_key_type(type)) +
                                               count_leaves(duckdb_map_type_value_type(type))
                   : id == DUCKDB_TYPE_LIST ? count_leaves(duckdb_list_type_child_type(type))
                                            : id != DUCKDB_TYPE_STRUCT;
    for (idx_t i = 0; id == DUCKDB_TYPE_STRUCT && i < duckdb_struct_type_child_count(type); i++)
        count += count_leaves(duckdb_struct_type_child_type(type, i));
    duckdb_destroy_logical_type(&type);
    return count;
}

static bool describe(struct parquet_table *table, struct parquet_column model,
                     duckdb_logical_type type, const struct tree_place *place, struct data *data)
{
    duckdb_type id = duckdb_get_type_id(type);
    bool may_descend = model.step_count < COLUMN_STEPS_MAX && model.depth + 1 < RANK_MAX;
    if (id == DUCKDB_TYPE_LIST && may_descend)
        return describe_below(table, model, -1, duckdb_list_type_child_type(type), place, data);
    if (id == DUCKDB_TYPE_STRUCT && may_descend)
        return describe_fields(table, &model, type, place, data);
    size_t first = table->next_leaf;
    bool is_described = describe_values(table, model, id, place, data);
    table->next_leaf = first + count_leaves(duckdb_create_list_type(type));
    return is_described;
}

static bool take_types(void *context, duckdb_result *result, struct error *err)
{
    struct parquet_table *table = context;
    size_t count = duckdb_column_count(result);
    table->types = arena_alloc(table->footer.input->arena, count, sizeof *table->types, err);
    for (; table->types && table->type_count < count; table->type_count++)
        table->types[table->type_count] = duckdb_column_logical_type(result, table->type_count);
    return table->types != NULL;
}

static bool describe_columns(struct parquet_table *table, struct data *data)
{
    const struct parquet_footer *footer = &table->footer;
    struct input *input = footer->input;
    struct tree_place top = tree_top(input), place;
    *data = (struct data){DATA_RECORD, .metadata = footer->metadata, .is_table = true};
    if (table->type_count != footer->count)
        return fail_schema(table);
    for (size_t i = 0; i < footer->count; i++) {
        struct data *item = tree_add(input->arena, data, footer->fields[i].key, table->err);
        table->next_leaf = footer->fields[i].first_leaf;
        if (!item || !tree_descend(input->arena, &top, item->key, &place, table->err) ||
            !describe(table, (struct parquet_column){input, .number = i + 1, footer->rows},
                      table->types[i], &place, item))
            return false;
    }
    return archive_check_keys(input, data, table->err);
}

static bool read_file(struct input *input, struct data *data, struct error *err)
{
    struct parquet_table table = {{.input = input}, .err = err};
    bool is_read = query_prepare(input, err) && footer_read(&table.footer, err) &&
                   query_run(input, input->name, "SELECT * FROM " PARQUET_ROWS " LIMIT 0",
                             (struct query_reader){take_types, NULL, &table}, err) &&
                   describe_columns(&table, data);
    for (size_t i = 0; i < table.type_count; i++)
        duckdb_destroy_logical_type(&table.types[i]);
    return is_read;
}

static const struct duckdb_calls calls = {read_file};
PLUGIN_EXPORT(calls);
