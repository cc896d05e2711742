/* Queries on one file. DuckDB loads no extension, keeps nothing of a file between queries, and sees
 * only an alias of the file, as a bound value. */
#ifndef TENSQ_IO_PARQUET_LIBDUCKDB_QUERY_H
#define TENSQ_IO_PARQUET_LIBDUCKDB_QUERY_H

#include <duckdb.h>

#include "io/input.h"

/* The rows of the file, in SQL. $1 is its alias. */
#define PARQUET_ROWS "read_parquet($1, hive_partitioning = false)"

/* Keeps the database open as long as the input. */
bool query_prepare(struct input *input, struct error *err);

struct query_reader {
    /* Either may be NULL. `take` is given the rows in order, some at a time. */
    bool (*begin)(void *context, duckdb_result *result, struct error *err);
    bool (*take)(void *context, duckdb_data_chunk rows, struct error *err);
    void *context;
};

/* Any thread may call it. `name` is for messages. */
bool query_run(struct input *input, const char *name, const char *sql, struct query_reader reader,
               struct error *err);

static inline bool query_is_present(duckdb_vector vector, idx_t row)
{
    uint64_t *validity = duckdb_vector_get_validity(vector);
    return !validity || duckdb_validity_row_is_valid(validity, row);
}

/* Of VARCHAR or BLOB. A null is empty. */
const char *query_text(duckdb_vector vector, idx_t row, size_t *size);

/* Of BIGINT. */
int64_t query_integer(duckdb_data_chunk rows, idx_t column, idx_t row, int64_t for_null);

#endif
