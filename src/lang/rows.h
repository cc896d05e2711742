/* Subscripts that give a table again: rows by a slice, a mask or positions, and columns by names.
 */
#ifndef TENSQ_LANG_ROWS_H
#define TENSQ_LANG_ROWS_H

#include "lang/index.h"

/* Leaves `done` false for any other subscript of a record. */
bool rows_select(struct machine *m, struct value record, const struct subscripts *subscripts,
                 struct value *result, bool *done);

#endif
