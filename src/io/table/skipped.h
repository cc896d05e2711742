/* The lines that were passed over among a table's rows, and might have been rows. */
#ifndef TENSQ_IO_TABLE_SKIPPED_H
#define TENSQ_IO_TABLE_SKIPPED_H

#include "io/table/body.h"

/* For a body that has been parsed. Fails for such a comment or row of separators, unless the latter
 * comes last and no verdict rests on it: then the input gets a note. */
bool skipped_check(struct table_body *body, struct error *err);

bool skipped_refuse_empty_row(struct sheet *sheet, const char *row, struct error *err);

#endif
