/* What the footer of a file says: its columns, their types and nulls, and its metadata. */
#include "base/sizes.h"
#include "io/archive.h"
#include "io/parquet/libduckdb/calls.h"
#include "io/parquet/libduckdb/column.h"
#include "io/plugin.h"

struct parquet_field {
    struct parquet_column column;
    const char *key, *refusal;
    bool is_half; /* DuckDB gives float16 as FLOAT */
    bool is_required;
    int64_t leaf; /* the number of its first column of values, by which statistics go */
};

struct parquet_table {
    struct input *input;
    struct parquet_field *fields;
    size_t count, named;
    int64_t rows, leaves;
    int64_t
        open_nodes; /* of the schema that still belong to the last field named; -1 at the root */
    struct metadata *metadata;
};

static void take_type(struct parquet_field *field, duckdb_logical_type type)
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
    duckdb_type id = duckdb_get_type_id(type);
    field->refusal = id == DUCKDB_TYPE_DECIMAL ? "a column of decimals"
                     : id == DUCKDB_TYPE_BLOB  ? "a column of bytes"
                     : id == DUCKDB_TYPE_STRUCT || id == DUCKDB_TYPE_MAP
                         ? "a column of structures or maps"
                         : "a column of dates, times or another type that is no number and no text";
    field->column.is_text = id == DUCKDB_TYPE_VARCHAR;
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        field->column.dtype = types[i].id == id ? types[i].dtype : field->column.dtype;
        field->refusal = types[i].id == id ? NULL : field->refusal;
    }
    if (id == DUCKDB_TYPE_LIST && ++field->column.depth < RANK_MAX) {
        take_type(field, type = duckdb_list_type_child_type(type));
        duckdb_destroy_logical_type(&type);
    }
}

static bool take_types(void *context, duckdb_result *result, struct error *err)
{
    struct parquet_table *table = context;
    table->count = duckdb_column_count(result);
    table->fields = arena_alloc(table->input->arena, table->count, sizeof *table->fields, err);
    for (size_t i = 0; table->fields && i < table->count; i++) {
        duckdb_logical_type type = duckdb_column_logical_type(result, i);
        table->fields[i].column = (struct parquet_column){table->input, .number = i + 1};
        take_type(&table->fields[i], type);
        duckdb_destroy_logical_type(&type);
    }
    return table->fields != NULL;
}

static bool fail_schema(const struct parquet_table *table, struct error *err)
{
    return error_set(err, "%s: corrupt: its schema does not match its columns", table->input->name);
}

/* The schema is a tree, depth first. DuckDB renames columns that differ only in letter case. */
#define SCHEMA                                                                     \
    "SELECT name, num_children::BIGINT, (type = 'FIXED_LEN_BYTE_ARRAY')::BIGINT, " \
    "(repetition_type = 'REQUIRED')::BIGINT FROM parquet_schema($1)"
enum { NODE_NAME, NODE_CHILDREN, NODE_IS_BYTES, NODE_IS_REQUIRED };

static bool take_schema(void *context, duckdb_data_chunk rows, struct error *err)
{
    struct parquet_table *table = context;
    for (idx_t row = 0; row < duckdb_data_chunk_get_size(rows); row++) {
        int64_t children = size_clamp(query_integer(rows, NODE_CHILDREN, row, 0), 0, INT32_MAX);
        if (table->open_nodes < 0) {
            table->open_nodes = 0;
            continue;
        }
        if (table->open_nodes == 0) {
            size_t size;
            const char *key = query_text(duckdb_data_chunk_get_vector(rows, NODE_NAME), row, &size);
            if (table->named == table->count)
                return fail_schema(table, err);
            struct parquet_field *field = &table->fields[table->named++];
            field->leaf = table->leaves;
            field->is_required = query_integer(rows, NODE_IS_REQUIRED, row, 0);
            table->open_nodes = 1;
            if (!(field->key = arena_copy(table->input->arena, key, size, err)))
                return false;
        }
        table->open_nodes += children - 1;
        table->leaves += children == 0;
        table->fields[table->named - 1].is_half |= query_integer(rows, NODE_IS_BYTES, row, 0) != 0;
    }
    return true;
}

#define NULLS                                                                      \
    "SELECT column_id::BIGINT, CASE WHEN count(stats_null_count) = count(*) THEN " \
    "max(stats_null_count)::BIGINT END FROM parquet_metadata($1) GROUP BY 1"

static bool take_nulls(void *context, duckdb_data_chunk rows, struct error *err)
{
    struct parquet_table *table = context;
    (void)err;
    for (idx_t row = 0; row < duckdb_data_chunk_get_size(rows); row++) {
        int64_t leaf = query_integer(rows, 0, row, -1);
        for (struct parquet_field *field = table->fields; field < table->fields + table->count;
             field++)
            if (field->leaf == leaf && !field->is_required)
                field->column.nulls = query_integer(rows, 1, row, -1);
    }
    return true;
}

#define ROW_COUNT "SELECT sum(num_rows)::BIGINT FROM parquet_file_metadata($1)"

static bool take_row_count(void *context, duckdb_data_chunk rows, struct error *err)
{
    struct parquet_table *table = context;
    table->rows = query_integer(rows, 0, 0, -1);
    return table->rows >= 0 || fail_schema(table, err);
}

#define KEYS "SELECT key, value FROM parquet_kv_metadata($1)"

/* The schema of Arrow is a second copy, in base 64, which would be false of any output. */
static bool take_keys(void *context, duckdb_data_chunk rows, struct error *err)
{
    struct parquet_table *table = context;
    struct arena *arena = table->input->arena;
    for (idx_t row = 0; row < duckdb_data_chunk_get_size(rows); row++) {
        size_t key_size, size;
        struct data value = {0};
        const char *key = query_text(duckdb_data_chunk_get_vector(rows, 0), row, &key_size);
        const char *text = query_text(duckdb_data_chunk_get_vector(rows, 1), row, &size);
        if (!(key = arena_copy(arena, key, key_size, err)) ||
            (strcmp(key, "ARROW:schema") != 0 && !tree_find_note(table->metadata, key) &&
             !(tree_string(arena, table->input->name, text, size, &value, err) &&
               tree_note(arena, table->metadata, key, &value, err))))
            return false;
    }
    return true;
}

static bool read_footer(struct parquet_table *table, struct error *err)
{
    static const struct {
        const char *sql;
        struct query_reader reader;
    } queries[] = {{"SELECT * FROM " PARQUET_ROWS " LIMIT 0", {.begin = take_types}},
                   {SCHEMA, {.take = take_schema}},
                   {NULLS, {.take = take_nulls}},
                   {ROW_COUNT, {.take = take_row_count}},
                   {KEYS, {.take = take_keys}}};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        struct query_reader reader = queries[i].reader;
        reader.context = table;
        if (!query_run(table->input, table->input->name, queries[i].sql, reader, err))
            return false;
    }
    return table->named == table->count || fail_schema(table, err);
}

static bool add_field(const struct parquet_table *table, struct parquet_field *field,
                      struct data *record, struct error *err)
{
    struct input *input = table->input;
    struct parquet_column *column = &field->column;
    struct data *item = tree_add(input->arena, record, field->key, err);
    if (!item || !(column->name = archive_name(input->arena, input->name, field->key, err)))
        return false;
    column->rows = table->rows;
    column->dtype = column->dtype == DTYPE_F32 && field->is_half ? DTYPE_F16 : column->dtype;
    return !tree_wants(input, field->key) ||
           (field->refusal ? tree_refuse_type(input->arena, column->name, field->refusal, item, err)
                           : column_data(column, item, err) ||
                                 tree_refuse(input->arena, item, REFUSED_DAMAGE, err));
}

static bool read_file(struct input *input, struct data *data, struct error *err)
{
    struct parquet_table table = {input, .open_nodes = -1,
                                  .metadata =
                                      arena_alloc(input->arena, 1, sizeof *table.metadata, err)};
    if (!table.metadata || !query_prepare(input, err) || !read_footer(&table, err))
        return false;
    *data = (struct data){DATA_RECORD, .metadata = table.metadata, .is_table = true};
    for (size_t i = 0; i < table.count; i++)
        if (!add_field(&table, &table.fields[i], data, err))
            return false;
    return archive_check_keys(input, data, err);
}

static const struct duckdb_calls calls = {read_file};
PLUGIN_EXPORT(calls);
