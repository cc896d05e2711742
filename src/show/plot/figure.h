/* A figure: what is drawn of a result, whether in characters or in pixels. */
#ifndef TENSQ_SHOW_PLOT_FIGURE_H
#define TENSQ_SHOW_PLOT_FIGURE_H

#include "show/plot/mosaic.h"

enum figure_kind { FIGURE_LINE, FIGURE_BARS, FIGURE_MAP, FIGURE_IMAGE };

enum { IMAGE_CHANNELS = 3, NOTE_SIZE = 96, SERIES_MAX = 10, NOTES_MAX = 10 + SERIES_MAX };

/* A phrase of the caption. Unless its shade is SHADE_SCALE, it is the key to that shade. */
struct note {
    char text[NOTE_SIZE];
    enum shade shade;
    const struct plot_series *series; /* or else to this, unless it is NULL */
};

/* A column of a table, as one of several lines. */
struct plot_series {
    struct result tensor;
    struct mosaic mosaic;
};

struct figure {
    enum figure_kind kind;
    struct result tensor, edges; /* bars have edges, and their tensor is the counts */

    /* Of a table, whose first series is also `tensor`. With `has_x` its `edges` are the column that
     * the others are drawn against. */
    struct plot_series series[SERIES_MAX];
    int series_count;
    bool has_x;
    bool is_scatter; /* that column neither rises nor falls, so no lines are drawn */

    /* The rest is set by figure_gather. */
    struct mosaic mosaic;
    struct mosaic bounds;     /* of the edges: cell i of the counts begins at the low of cell i */
    const int32_t *labels;    /* the codes of a column of text that stands in their place */
    struct plot_range across; /* what the horizontal axis spans: indices, or edges */
    struct plot_range scale;  /* what heights or colours span */
    bool zeros_apart;         /* no value is negative and zeros are common, as among errors */
    double typical;           /* of a reduced map: about the median of its blocks' means */
    struct note notes[NOTES_MAX];
    int note_count;
};

/* Sets the kind and the tensors. An error, with the way out, if the result cannot be drawn. */
bool figure_choose(struct figure *figure, const struct result *result,
                   const struct writing *writing, struct error *err);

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
    bool are_whole = !dtype_is_float(figure->tensor.dtype);
    for (int i = 0; i < figure->series_count; i++)
        are_whole &= !dtype_is_float(figure->series[i].tensor.dtype);
    return are_whole;
}

/* Marks the horizontal axis of a line or bars. */
void figure_mark_across(const struct figure *figure, struct axis *axis, struct axis_room room);

/* "NaN", "+inf" or "-inf" */
const char *mark_name(enum shade mark);

#endif
