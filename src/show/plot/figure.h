/* A figure: what is drawn of a result, whether in characters or in pixels. */
#ifndef TENSQ_SHOW_PLOT_FIGURE_H
#define TENSQ_SHOW_PLOT_FIGURE_H

#include "show/plot/mosaic.h"

enum figure_kind { FIGURE_LINE, FIGURE_BARS, FIGURE_MAP, FIGURE_IMAGE };

enum { IMAGE_CHANNELS = 3, NOTE_SIZE = 96, NOTES_MAX = 10 };

/* A phrase of the caption. Unless its shade is SHADE_SCALE, it is the key to that shade. */
struct note {
    char text[NOTE_SIZE];
    enum shade shade;
};

struct figure {
    enum figure_kind kind;
    struct result tensor, edges; /* bars have edges, and their tensor is the counts */

    /* The rest is set by figure_gather. */
    struct mosaic mosaic;
    struct mosaic bounds;     /* of the edges: cell i of the counts begins at the low of cell i */
    struct plot_range across; /* what the horizontal axis spans: indices, or edges */
    struct plot_range scale;  /* what heights or colours span */
    bool zeros_apart;         /* no value is negative and zeros are common, as among errors */
    double typical;           /* of a reduced map: about the median of its blocks' means */
    struct note notes[NOTES_MAX];
    int note_count;
};

/* Sets the kind and the tensors. An error, with the way out, if the result cannot be drawn. */
bool figure_choose(struct figure *figure, const struct result *result, struct producer *producer,
                   struct error *err);

/* Pours the tensors. A map or an image gets at most `rows` by `columns` cells. */
bool figure_gather(struct figure *figure, int rows, int columns, struct producer *producer,
                   struct arena *arena, struct error *err);

/* The same for an image, but it keeps no blocks: only the grid, the range and the counts. */
bool figure_survey(struct figure *figure, int side, struct producer *producer, struct arena *arena,
                   struct error *err);

/* The notes in one line. */
struct caption {
    char text[NOTES_MAX * (NOTE_SIZE + sizeof ", ")];
};

struct caption figure_caption(const struct figure *figure);

static inline bool figure_is_empty(const struct figure *figure)
{
    return shape_count(&figure->tensor.shape) == 0;
}

static inline bool figure_has_integers(const struct figure *figure)
{
    return !dtype_is_float(figure->tensor.dtype);
}

/* "NaN", "+inf" or "-inf" */
const char *mark_name(enum shade mark);

#endif
