/* Parquet: a table, whose columns are read one at a time, when they are used. */
#ifndef TENSQ_IO_PARQUET_PARQUET_H
#define TENSQ_IO_PARQUET_PARQUET_H

#include "io/format.h"

/* The function of struct format. */
bool parquet_read(struct input *input, struct data *data, struct error *err);

#endif
