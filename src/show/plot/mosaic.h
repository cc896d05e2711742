/* A tensor reduced, as it streams by, to a grid of cells that keep its extremes. */
#ifndef TENSQ_SHOW_PLOT_MOSAIC_H
#define TENSQ_SHOW_PLOT_MOSAIC_H

#include "io/format.h"
#include "show/plot/axis.h"

/* What a value is drawn as. The first three, the marks, are in order of precedence. */
enum shade { SHADE_NAN, SHADE_PLUS_INFINITY, SHADE_MINUS_INFINITY, SHADE_ZERO, SHADE_SCALE };
enum { MARK_COUNT = SHADE_ZERO };

/* A block of values. All but `marks` speak of the finite ones. */
struct mosaic_block {
    struct plot_range range;
    double sum; /* of each value over twice the size of a whole block, so that it stays finite */
    int64_t count;
    unsigned marks; /* bit m is set if a value has mark m */
};

/* How one axis is divided: into `cells` runs of `span` positions, of which the last may be short.
 */
struct division {
    int64_t extent, span;
    int cells;
};

struct division division_by(int64_t extent, int64_t span);

/* Into at most `limit` cells. */
struct division division_within(int64_t extent, int limit);

/* Set the fields down to `take_row`, and leave the rest zero. */
struct mosaic {
    struct division down, across;
    int channels; /* values side by side at each position, each with a block of its own */

    /* Optional. If set, `blocks` has one row only, and this is called as each is complete. */
    bool (*take_row)(struct mosaic *mosaic, struct error *err);

    struct mosaic_block *blocks; /* in C order */
    struct plot_range range;
    int64_t marked[MARK_COUNT];
};

/* Pours a real tensor that has as many elements as the mosaic has positions and channels. */
bool mosaic_gather(struct mosaic *mosaic, const struct result *tensor, struct producer *producer,
                   struct arena *arena, struct error *err);

/* For a block that has finite values. */
double mosaic_mean(const struct mosaic *mosaic, const struct mosaic_block *block);

static inline bool mosaic_is_reduced(const struct mosaic *mosaic)
{
    return mosaic->down.span > 1 || mosaic->across.span > 1;
}

#endif
