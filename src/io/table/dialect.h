/* Telling from a table's text how it is punctuated. */
#ifndef TENSQ_IO_TABLE_DIALECT_H
#define TENSQ_IO_TABLE_DIALECT_H

#include "base/arena.h"
#include "io/table/sheet.h"

/* Sets the separator: the one that is `stated`, or else by the first rows. `named` is that of the
 * format which the file's name or --from gives. Either may be 0. Moves the sheet's top past Excel's
 * line "sep=;", if any. */
void dialect_find_separator(struct sheet *sheet, char stated, char named);

/* Sets the decimal mark of a table separated by ';', whose rows begin at `at` and have `width`
 * cells. Fails if a point may as well separate thousands, unless `trust_points` is set. */
bool dialect_find_point(struct sheet *sheet, const char *at, int64_t width, bool trust_points,
                        struct arena *scratch, struct error *err);

#endif
