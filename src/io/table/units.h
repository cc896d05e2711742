/* Telling a unit of measurement from a word that stands in for a value. */
#ifndef TENSQ_IO_TABLE_UNITS_H
#define TENSQ_IO_TABLE_UNITS_H

#include "io/table/sheet.h"

/* Whether a cell begins with a common unit, as "ms", "kg/m3", "%" and "Volts" do. */
bool units_know(const struct sheet_cell *cell);

#endif
