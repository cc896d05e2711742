/* Cutting the rows of a table into blocks that threads can parse side by side. */
#ifndef TENSQ_IO_TABLE_ROWS_H
#define TENSQ_IO_TABLE_ROWS_H

#include "base/arena.h"
#include "io/table/sheet.h"

/* It has the rows that begin from `start` up to, but without, `end`. */
struct row_block {
    const char *start, *end;
    int64_t first, count;
    const char *empty_row; /* the first that was passed over, or NULL */
    bool has_comment;      /* or a line that may be one */
};

struct rows {
    struct row_block *blocks;
    int64_t block_count, count;
    const char *empty_row; /* as in a block, like the next */
    bool has_comment;
};

/* Counts the rows from the line at `at` on. The blocks do not depend on the threads. */
bool rows_cut(const struct sheet *sheet, const char *at, int threads, struct arena *arena,
              struct rows *rows, struct error *err);

#endif
