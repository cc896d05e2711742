/* What a finished column holds, with a place for each missing entry. The results belong to the
 * arena of the columns. Values and offsets can be taken once. */
#ifndef TENSQ_IO_JSON_SPREAD_H
#define TENSQ_IO_JSON_SPREAD_H

#include "io/json/column.h"

/* The values, of `size` bytes each, with zeros for the missing. NULL with `err` set on failure. */
const void *spread_values(struct columns *columns, struct column *column, size_t size,
                          struct error *err);

/* As in struct nesting_axis, for a column of lists. NULL with `err` set on failure. */
const int64_t *spread_offsets(struct columns *columns, struct column *column, struct error *err);

/* As in struct nesting_axis: gives NULL if no entry is missing. */
bool spread_presence(struct columns *columns, const struct column *column, const bool **present,
                     struct error *err);

#endif
