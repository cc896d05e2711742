/* The elements of one tensor in aligned rows and columns, with long axes elided. */
#ifndef TENSQ_SHOW_TERMINAL_GRID_H
#define TENSQ_SHOW_TERMINAL_GRID_H

#include "io/format.h"
#include "show/terminal/line.h"

/* Where the elements may go: on the current line from column `beside`, if that is not 0 and they
 * make one row that fits, or else on about `rows` lines below it, from column `indent`. */
struct grid_room {
    int beside, indent, rows;
};

/* Computes the edges of the tensor, writes them, and ends the line. A RESULT_RAGGED will do, if its
 * lists have the lengths in `shape` and only values are missing. */
bool grid_write(struct line *line, const struct result *tensor, const struct shape *shape,
                struct grid_room room, const struct writing *writing, struct error *err);

#endif
