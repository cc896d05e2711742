/* The `plot` and `png` formats: a result drawn for a terminal, or as a picture. */
#ifndef TENSQ_SHOW_PLOT_PLOT_H
#define TENSQ_SHOW_PLOT_PLOT_H

#include "io/format.h"

/* The `write` of struct format. Only an image is ever poured twice. */
bool plot_write_text(struct output *output, const struct result *result,
                     const struct writing *writing, struct error *err);
bool plot_write_png(struct output *output, const struct result *result,
                    const struct writing *writing, struct error *err);

#endif
