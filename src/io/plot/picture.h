/* A figure in pixels, with its caption, its axes and its scale. */
#ifndef TENSQ_IO_PLOT_PICTURE_H
#define TENSQ_IO_PLOT_PICTURE_H

#include "io/plot/canvas.h"

/* The most cells that a map may have on each side. */
enum { PICTURE_MAP_CELLS = 512 };

/* For any figure but an image that has pixels. */
bool picture_draw(struct canvas *canvas, const struct figure *figure, struct arena *arena,
                  struct error *err);

#endif
