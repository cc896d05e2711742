/* The elements of one tensor in aligned rows and columns, with long axes elided. */
#ifndef TENSQ_IO_TERMINAL_GRID_H
#define TENSQ_IO_TERMINAL_GRID_H

#include "io/format.h"
#include "io/terminal/line.h"

/* Where the elements may go: on the current line from column `beside`, if that is not 0 and they
 * make one row that fits, or else on about `rows` lines below it, from column `indent`. */
struct grid_room {
    int beside, indent, rows;
};

/* Computes the edges of the tensor, writes them, and ends the line. */
bool grid_write(struct line *line, const struct result *tensor, struct grid_room room,
                const struct writing *writing, struct error *err);

#endif
