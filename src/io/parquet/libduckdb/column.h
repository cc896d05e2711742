/* One column as data. */
#ifndef TENSQ_IO_PARQUET_LIBDUCKDB_COLUMN_H
#define TENSQ_IO_PARQUET_LIBDUCKDB_COLUMN_H

#include "io/parquet/libduckdb/query.h"

enum { COLUMN_STEPS_MAX = 32 };

/* The values of a column, or of one field of its structures. */
struct parquet_column {
    struct input *input;
    const char *name;
    size_t number; /* from 1, as SQL counts */
    int64_t rows;
    int depth;        /* of the lists that hold its values */
    enum dtype dtype; /* of those, unless they are text */
    bool is_text;
    int64_t nulls; /* as the file states them, or -1 if it does not */

    /* The way to its values: the number of a field at each structure, and -1 at each list. */
    int steps[COLUMN_STEPS_MAX];
    int step_count;
};

/* The column lasts as long as its input. One of lists is read now, for their lengths. */
bool column_data(struct parquet_column *column, struct data *data, struct error *err);

#endif
