/* What the footer of a file says: its columns, their nulls, and its metadata. */
#ifndef TENSQ_IO_PARQUET_LIBDUCKDB_FOOTER_H
#define TENSQ_IO_PARQUET_LIBDUCKDB_FOOTER_H

#include "io/parquet/libduckdb/query.h"

/* A column of plain values, of which a structure or a map has several. */
struct parquet_leaf {
    bool is_half;  /* DuckDB gives float16 as FLOAT */
    int64_t nulls; /* more than 0 if it has any, or -1 if the file does not say */
};

struct parquet_footer {
    struct input *input;
    int64_t rows;
    struct metadata *metadata;

    /* DuckDB renames columns that differ only in letter case, so these are from the schema. */
    struct parquet_field {
        const char *key;
        size_t first_leaf;
    } * fields;
    size_t count;

    struct parquet_leaf *leaves; /* depth first */
    size_t leaf_count;
};

/* Set `input` and leave the rest zero. */
bool footer_read(struct parquet_footer *footer, struct error *err);

#endif
