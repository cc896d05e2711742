/* A ragged tensor as one row for each innermost list, with long lists and many rows elided. */
#ifndef TENSQ_SHOW_TERMINAL_LISTS_H
#define TENSQ_SHOW_TERMINAL_LISTS_H

#include "show/terminal/grid.h"

/* Ends the line, and writes below it a RESULT_RAGGED of rank 2 or more. */
bool lists_write(struct line *line, const struct result *ragged, struct grid_room room,
                 const struct writing *writing, struct error *err);

#endif
