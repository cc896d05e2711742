/* The top of a table: titles, the header, and where the values begin. */
#ifndef TENSQ_IO_TABLE_HEADER_H
#define TENSQ_IO_TABLE_HEADER_H

#include "io/inputs.h"
#include "io/table/sheet.h"

struct header {
    const char *names; /* the start of the row of names, or NULL */
    const char *body;  /* the start of a line, at or before the first row of values */
    const char *units; /* where it would be but for a row that looks like units, or NULL */

    /* The first row has `span` cells, and those after the first `width` are empty. */
    int64_t width, span;

    bool has_index;   /* the first column labels the rows */
    bool omits_index; /* and the row of names has no cell for it, though the counts above do */
};

/* Reads the first rows of the sheet. `is_named` says that the file claims to be CSV or TSV. Fails
 * if there is no row, or if the first could as well be names as values. */
bool header_find(struct sheet *sheet, const struct table_options *options, bool is_named,
                 struct header *header, struct error *err);

#endif
