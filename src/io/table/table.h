/* Tables: CSV, TSV, and columns with spaces between them. */
#ifndef TENSQ_IO_TABLE_TABLE_H
#define TENSQ_IO_TABLE_TABLE_H

#include "io/format.h"
#include "io/inputs.h"

/* The functions of struct format. There is one reader, because the text decides the separator. */
bool table_read(struct input *input, struct data *data, struct error *err);

bool table_write_csv(struct output *output, const struct result *result,
                     const struct writing *writing, struct error *err);
bool table_write_tsv(struct output *output, const struct result *result,
                     const struct writing *writing, struct error *err);

/* What the extension or --from suggests, or NUL. */
char table_named_separator(const struct input_request *request);

#endif
