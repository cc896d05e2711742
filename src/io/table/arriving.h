/* A table whose rows are taken as they arrive. Its first lines are judged as those of a file are,
 * as soon as they have a row of data. Each cell has the dtype that its own text suggests. */
#ifndef TENSQ_IO_TABLE_ARRIVING_H
#define TENSQ_IO_TABLE_ARRIVING_H

#include "io/table/header.h"

/* Set the first three and leave the rest zero. */
struct arriving_table {
    const char *name;
    const struct input_request *request;
    struct arena *arena;

    bool is_known; /* the rest is set */
    struct sheet dialect;
    struct header header;
    struct data *columns; /* for their keys; NULL without a header */
    bool *is_unnamed;

    /* A row that was skipped as units is one of values if text comes below each of its words. */
    int64_t units_line, words_left;
    bool *awaits_text;
};

/* Whole lines, with INPUT_PADDING bytes after them that may be read. */
struct arrival {
    const char *text;
    size_t size;
    int64_t lines_before;
    bool is_last; /* no more will come */

    size_t used; /* 0 if the table needs more lines than these */
    bool has_row;
};

/* Takes the lines above the data, or a blank one, or one row: a record of scalars under a header,
 * and otherwise a vector or a scalar. */
bool arriving_take(struct arriving_table *table, struct arrival *arrival, struct arena *arena,
                   struct data *row, struct error *err);

#endif
