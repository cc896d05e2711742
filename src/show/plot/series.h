/* The columns of a table as several lines. */
#ifndef TENSQ_SHOW_PLOT_SERIES_H
#define TENSQ_SHOW_PLOT_SERIES_H

#include "show/plot/figure.h"

/* Pours them. The figure's own mosaic, which has its divisions, gets what they have together. */
bool series_gather(struct figure *figure, struct producer *producer, struct arena *arena,
                   struct error *err);

/* Text from a file, escaped, and cut to fit. */
void series_spell(char *to, size_t size, const char *text);

#endif
