/* One element as a table shows it, and which elements of a long axis are shown. */
#ifndef TENSQ_SHOW_TERMINAL_CELL_H
#define TENSQ_SHOW_TERMINAL_CELL_H

#include "io/number/numeral.h"
#include "tensor/result.h"

enum { CELL_SIZE = NUMERAL_ANY_ROOM + 1, CELLS_ACROSS_MAX = 64 };

/* Columns are aligned on the end of the whole part. */
struct terminal_cell {
    char text[CELL_SIZE];
    int whole, rest; /* the lengths of the two parts */
};

void cell_format(struct terminal_cell *cell, enum dtype dtype, const char *element);

/* For one of the flat values of a RESULT_RAGGED, which may be missing. */
void cell_format_ragged(struct terminal_cell *cell, const struct result *ragged, int64_t index);

/* Which of `extent` positions is number `i` of the `kept` at its edges. */
static inline int64_t cell_edge_position(int64_t i, int64_t kept, int64_t extent)
{
    return i < (kept + 1) / 2 ? i : extent - kept + i;
}

#endif
