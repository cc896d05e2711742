/* The colours of a map's or an image's cells. */
#ifndef TENSQ_SHOW_PLOT_COLOUR_H
#define TENSQ_SHOW_PLOT_COLOUR_H

#include "show/plot/figure.h"

/* Laid out as a pixel of a PNG. */
struct colour {
    uint8_t channel[IMAGE_CHANNELS];
};

/* From `a` at 0 to `b` at 1. */
struct colour colour_between(struct colour a, struct colour b, double fraction);

struct tone {
    enum shade shade;
    double level; /* for SHADE_SCALE, from 0 to 1 */
};

struct colour colour_of_tone(struct tone tone);

/* What the blocks of one cell show. The level of a pixel is its brightness. */
struct tone tone_of_cell(const struct figure *figure, const struct mosaic *mosaic,
                         const struct mosaic_block *cell);
struct colour colour_of_cell(const struct figure *figure, const struct mosaic *mosaic,
                             const struct mosaic_block *cell);

/* Ten that are told apart on a light ground and on a dark one. */
struct colour colour_of_series(int number);

#endif
