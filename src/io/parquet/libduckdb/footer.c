/* DuckDB's functions for the parts of a footer. */
#include "io/parquet/libduckdb/footer.h"

#include "base/sizes.h"
#include "io/tree.h"

struct footer_reader {
    struct parquet_footer *footer;
    int64_t open_nodes; /* of the schema that still belong to the last column; -1 at the root */
};

#define SCHEMA                                                                     \
    "SELECT name, num_children::BIGINT, (type = 'FIXED_LEN_BYTE_ARRAY')::BIGINT, " \
    "(repetition_type = 'REQUIRED')::BIGINT FROM parquet_schema($1)"
enum { NODE_NAME, NODE_CHILDREN, NODE_IS_BYTES, NODE_IS_REQUIRED };

/* The schema is a tree, depth first. */
static bool take_schema(void *context, duckdb_data_chunk rows, struct error *err)
{
    struct footer_reader *reader = context;
    struct parquet_footer *footer = reader->footer;
    struct arena *arena = footer->input->arena;
    for (idx_t row = 0; row < duckdb_data_chunk_get_size(rows); row++) {
        int64_t children = size_clamp(query_integer(rows, NODE_CHILDREN, row, 0), 0, INT32_MAX);
        size_t size;
        const char *key = query_text(duckdb_data_chunk_get_vector(rows, NODE_NAME), row, &size);
        if (reader->open_nodes < 0) {
            reader->open_nodes = 0;
            continue;
        }
        if (reader->open_nodes == 0) {
            if (!(key = arena_copy(arena, key, size, err)) ||
                !(footer->fields = arena_grow(arena, footer->fields, footer->count,
                                              sizeof *footer->fields, err)))
                return false;
            footer->fields[footer->count++] = (struct parquet_field){key, footer->leaf_count};
        }
        reader->open_nodes = size_max(reader->open_nodes, 1) + children - 1;
        if (children > 0)
            continue;
        if (!(footer->leaves = arena_grow(arena, footer->leaves, footer->leaf_count,
                                          sizeof *footer->leaves, err)))
            return false;
        footer->leaves[footer->leaf_count++] =
            (struct parquet_leaf){query_integer(rows, NODE_IS_BYTES, row, 0),
                                  query_integer(rows, NODE_IS_REQUIRED, row, 0) ? 0 : -1};
    }
    return true;
}

#define NULLS                                                                      \
    "SELECT column_id::BIGINT, CASE WHEN count(stats_null_count) = count(*) THEN " \
    "max(stats_null_count)::BIGINT END FROM parquet_metadata($1) GROUP BY 1"

static bool take_nulls(void *context, duckdb_data_chunk rows, struct error *err)
{
    struct parquet_footer *footer = ((struct footer_reader *)context)->footer;
    (void)err;
    for (idx_t row = 0; row < duckdb_data_chunk_get_size(rows); row++) {
        uint64_t leaf = (uint64_t)query_integer(rows, 0, row, -1);
        if (leaf < footer->leaf_count && footer->leaves[leaf].nulls < 0)
            footer->leaves[leaf].nulls = query_integer(rows, 1, row, -1);
    }
    return true;
}

#define ROW_COUNT "SELECT sum(num_rows)::BIGINT FROM parquet_file_metadata($1)"

static bool take_row_count(void *context, duckdb_data_chunk rows, struct error *err)
{
    struct parquet_footer *footer = ((struct footer_reader *)context)->footer;
    footer->rows = query_integer(rows, 0, 0, -1);
    return footer->rows >= 0 ||
           error_set(err, "%s: corrupt: it states no number of rows", footer->input->name);
}

#define KEYS "SELECT key, value FROM parquet_kv_metadata($1)"

/* The schema of Arrow is a second copy, in base 64, which would be false of any output. */
static bool take_keys(void *context, duckdb_data_chunk rows, struct error *err)
{
    struct parquet_footer *footer = ((struct footer_reader *)context)->footer;
    struct arena *arena = footer->input->arena;
    for (idx_t row = 0; row < duckdb_data_chunk_get_size(rows); row++) {
        size_t key_size, size;
        struct data value = {0};
        const char *key = query_text(duckdb_data_chunk_get_vector(rows, 0), row, &key_size);
        const char *text = query_text(duckdb_data_chunk_get_vector(rows, 1), row, &size);
        if (!(key = arena_copy(arena, key, key_size, err)) ||
            (strcmp(key, "ARROW:schema") != 0 && !tree_find_note(footer->metadata, key) &&
             !(tree_string(arena, footer->input->name, text, size, &value, err) &&
               tree_note(arena, footer->metadata, key, &value, err))))
            return false;
    }
    return true;
}

bool footer_read(struct parquet_footer *footer, struct error *err)
{
    static const struct {
        const char *sql;
        bool (*take)(void *context, duckdb_data_chunk rows, struct error *err);
    } queries[] = {
        {SCHEMA, take_schema}, {NULLS, take_nulls}, {ROW_COUNT, take_row_count}, {KEYS, take_keys}};
    struct footer_reader reader = {footer, -1};
    bool is_read =
        (footer->metadata = arena_alloc(footer->input->arena, 1, sizeof *footer->metadata, err));
    for (size_t i = 0; is_read && i < COUNT_OF(queries); i++)
        is_read = query_run(footer->input, footer->input->name, queries[i].sql,
                            (struct query_reader){NULL, queries[i].take, &reader}, err);
    return is_read;
}
