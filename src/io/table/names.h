/* The names of a table's columns. */
#ifndef TENSQ_IO_TABLE_NAMES_H
#define TENSQ_IO_TABLE_NAMES_H

#include "io/table/body.h"

/* Gives each item a key of its own, and says which series have no name. The items of a name that is
 * given twice become unusable. */
bool names_read(struct table_body *body, struct data *items, struct error *err);

#endif
