/* A line or bars, laid on a raster of any size. */
#ifndef TENSQ_SHOW_PLOT_TRACE_H
#define TENSQ_SHOW_PLOT_TRACE_H

#include "show/plot/figure.h"

/* From (0, 0) at the lower left to (width - 1, height - 1). */
struct point {
    double x, y;
};

/* An implementation embeds this as its first member. */
struct pen {
    int width, height;
    double lift;      /* the least height of a value above zeros that are set apart */
    int dotted_count; /* up to which every value gets a dot */
    void (*stroke)(struct pen *pen, struct point from, struct point to);
    void (*dot)(struct pen *pen, struct point point);
    int series; /* the number of the one that is being drawn */
};

/* Draws the line, or each series. A cell with no finite value breaks it, and one that stands alone
 * gets a dot. */
void trace_line(const struct figure *figure, struct pen *pen);

/* What falls in one column of a raster. */
struct slot {
    struct plot_range range;
    unsigned marks;
    int bar_width; /* in the last column of a bar; otherwise 0 */
};

/* Fills `width` slots, for a line or for bars. Every cell is in at least one. */
void trace_slots(const struct figure *figure, struct slot *slots, int width);

#endif
