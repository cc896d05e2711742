/* A figure in pixels, with its caption, its axes and its scale. */
#ifndef TENSQ_SHOW_PLOT_PICTURE_H
#define TENSQ_SHOW_PLOT_PICTURE_H

#include "show/plot/canvas.h"

/* The most cells along an axis of a map, such that it keeps its proportions. */
int picture_map_cells(const struct shape *shape, int axis);

/* For any figure but an image that has pixels. */
bool picture_draw(struct canvas *canvas, const struct figure *figure, struct arena *arena,
                  struct error *err);

#endif
