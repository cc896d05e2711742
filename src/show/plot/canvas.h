/* Pixels to draw on. `y` counts from the top, and whatever falls outside is dropped. */
#ifndef TENSQ_SHOW_PLOT_CANVAS_H
#define TENSQ_SHOW_PLOT_CANVAS_H

#include "show/plot/colour.h"
#include "show/plot/font.h"
#include "show/plot/trace.h"

enum {
    TEXT_ZOOM = 2,
    TEXT_ADVANCE = FONT_ADVANCE * TEXT_ZOOM,
    TEXT_HEIGHT = FONT_ASCENT * TEXT_ZOOM /* of a digit */
};

struct canvas {
    int width, height;
    struct colour *pixels;
};

struct area {
    int x, y, width, height;
};

extern const struct colour canvas_paper;

/* Gives it the colour of paper. The arena owns the pixels. */
bool canvas_open(struct canvas *canvas, int width, int height, struct arena *arena,
                 struct error *err);

void canvas_fill(struct canvas *canvas, struct area area, struct colour colour);

/* A line of one pixel around an area, `margin` away from it. */
void canvas_outline(struct canvas *canvas, struct area area, int margin, struct colour colour);

/* A line with round ends and smooth edges. It only ever darkens, so strokes may overlap. */
void canvas_stroke(struct canvas *canvas, struct point from, struct point to, double radius,
                   struct colour colour);

/* From its upper left corner. */
void canvas_write(struct canvas *canvas, int x, int y, const char *text, struct colour colour);

static inline int canvas_measure(const char *text)
{
    return (int)strlen(text) * TEXT_ADVANCE;
}

#endif
