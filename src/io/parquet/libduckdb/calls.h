/* What the plug-in for Parquet exports. */
#ifndef TENSQ_IO_PARQUET_LIBDUCKDB_CALLS_H
#define TENSQ_IO_PARQUET_LIBDUCKDB_CALLS_H

#include "io/input.h"

struct duckdb_calls {
    /* The input is no pipe. */
    bool (*read)(struct input *input, struct data *data, struct error *err);
};

#endif
