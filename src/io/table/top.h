/* The first rows of a table: what each holds, and which of them are titles. */
#ifndef TENSQ_IO_TABLE_TOP_H
#define TENSQ_IO_TABLE_TOP_H

#include "io/inputs.h"
#include "io/table/entry.h"

/* The header is among this many. */
enum { TOP_ROWS = 100 };

struct table_row {
    const char *start, *end;
    struct sheet_cell first;
    int64_t cells, used; /* all, and those that are not empty */
    int64_t reach;       /* up to the last that is not empty */
    int64_t names, values, numerals;
    bool opens_with_name, has_bare_value;
    bool is_set_off; /* a blank row or a comment comes before it */
};

/* Set the first three, and call top_read. */
struct top {
    struct sheet *sheet;
    const struct table_options *options;
    bool is_named;
    int count;
    struct table_row rows[TOP_ROWS];
};

/* The decimal mark is not known until the values are found. */
enum entry_kind top_read_entry(const struct sheet *sheet, const struct sheet_cell *cell,
                               struct table_entry *entry);

struct table_row row_read(const struct sheet *sheet, const char *at);

/* Stops one row after the first that is no title. */
void top_read(struct top *top, const char *at);

const struct table_row *top_row_after(const struct top *top, int index);

bool row_opens_empty(const struct table_row *row);

/* The empty name of an index counts as one. */
int64_t row_breadth(const struct table_row *row);

/* R's write.table has no name for its row names, nor pandas, between spaces, for 0, 1... */
bool top_omits_index(const struct top *top, int index);

/* The number of the last row of names that has only titles above it, or 0. */
int top_find_titled_header(const struct top *top);

/* The number of the first row with numerals, if the text above it is no header for it; or 0. */
int top_find_titled_values(const struct top *top);

/* Text directly above values may be a header with too few names, so it needs more proof. */
bool top_check_title(struct top *top, int index, bool has_names, struct error *err);

#endif
