/* Gathering a figure, and deciding on its scale and its caption. */
#include "show/plot/figure.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/sizes.h"
#include "show/plot/series.h"
#include "tensor/dtypes.h"

enum {
    VECTOR_CELLS = 4096, /* a few for each pixel */
    COMMON_SHARE = 8,    /* zeros are common if this fraction of the blocks has one */
    TYPICAL_SAMPLE = 1021
};

const char *mark_name(enum shade mark)
{
    return mark == SHADE_NAN ? "NaN" : mark == SHADE_PLUS_INFINITY ? "+inf" : "-inf";
}

__attribute__((format(printf, 3, 4))) static void add_note(struct figure *figure, enum shade shade,
                                                           const char *format, ...)
{
    struct note *note = &figure->notes[figure->note_count++];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note->text, sizeof note->text, format, arguments);
    va_end(arguments);
    note->shade = shade;
}

static void add_range(struct figure *figure, const char *name, struct plot_range range)
{
    add_note(figure, SHADE_SCALE, "%s %s to %s", name, range_label(range, range.low).text,
             range_label(range, range.high).text);
}

static void add_legend(struct figure *figure)
{
    enum { NAME_SIZE = 48 };
    char name[NAME_SIZE];
    int64_t rows = figure->mosaic.across.extent, lost = 0;
    for (int i = 0; i < figure->series_count; i++) {
        series_spell(name, sizeof name, figure->series[i].tensor.key);
        add_note(figure, SHADE_SCALE, "%s", name);
        figure->notes[figure->note_count - 1].series = &figure->series[i];
    }
    series_spell(name, sizeof name, figure->has_x ? figure->edges.key : "");
    add_note(figure, SHADE_SCALE, "%" PRId64 " row%s%s%s", rows, rows == 1 ? "" : "s",
             figure->has_x ? " against " : "", name);
    for (int mark = 0; mark < MARK_COUNT; mark++)
        lost += figure->bounds.marked[mark];
    if (lost > 0)
        add_note(figure, SHADE_SCALE, "%" PRId64 " with no finite %s", lost, name);
}

static void write_notes(struct figure *figure)
{
    const struct mosaic *mosaic = &figure->mosaic;
    const struct result *tensor = &figure->tensor;
    struct plot_range range = mosaic->range;
    if (figure->kind == FIGURE_BARS) {
        add_note(figure, SHADE_SCALE, "%" PRId64 " bin%s", mosaic->across.extent,
                 mosaic->across.extent == 1 ? "" : "s");
        add_range(figure, "from", figure->across);
    } else if (figure->series_count > 0) {
        add_legend(figure);
    } else {
        add_note(figure, SHADE_SCALE, "%s %s", dtype_name(tensor->dtype),
                 shape_text(&tensor->shape).text);
    }
    if (!range_is_empty(range)) {
        add_note(figure, SHADE_SCALE, "min %s", range_label(range, range.low).text);
        add_note(figure, SHADE_SCALE, "max %s", range_label(range, range.high).text);
    }
    for (int mark = 0; mark < MARK_COUNT; mark++)
        if (mosaic->marked[mark] > 0)
            add_note(figure, mark, "%s: %" PRId64, mark_name(mark), mosaic->marked[mark]);
    if (figure_is_empty(figure))
        add_note(figure, SHADE_SCALE, "empty");
    if (figure_is_empty(figure) || figure->kind < FIGURE_MAP)
        return;
    if (figure->zeros_apart)
        add_note(figure, SHADE_ZERO, "zero");
    if (figure->kind == FIGURE_IMAGE && !range_is_empty(range))
        add_range(figure, "scaled from", figure->scale);
    if (mosaic_is_reduced(mosaic))
        add_note(figure, SHADE_SCALE, "cells of %" PRId64 " x %" PRId64, mosaic->down.span,
                 mosaic->across.span);
}

struct caption figure_caption(const struct figure *figure)
{
    struct caption caption = {""};
    char *end = caption.text;
    for (int i = 0; i < figure->note_count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? ", " : ""), figure->notes[i].text);
    return caption;
}

/* Bars start from zero. In an image, bytes and fractions keep their usual meaning. */
static struct plot_range scale_of(const struct figure *figure)
{
    struct plot_range range = figure->mosaic.range;
    if (figure->kind == FIGURE_BARS) {
        range = range_join(range, (struct plot_range){0, 0});
        return range.low < range.high ? range : (struct plot_range){0, 1};
    }
    if (figure->kind != FIGURE_IMAGE || range.low < 0 || range_is_empty(range))
        return range;
    double white = dtype_is_integer(figure->tensor.dtype) ? UINT8_MAX : 1;
    return (struct plot_range){0, fmax(range.high, white)};
}

static bool has_common_zeros(const struct mosaic *mosaic)
{
    int count = mosaic->down.cells * mosaic->across.cells, with_zero = 0, with_values = 0;
    for (int i = 0; i < count; i++) {
        with_zero += mosaic->blocks[i].range.low == 0;
        with_values += mosaic->blocks[i].count > 0;
    }
    return mosaic->range.low == 0 && with_zero * COMMON_SHARE >= with_values;
}

static int compare_values(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

static double typical_value(const struct mosaic *mosaic)
{
    double means[TYPICAL_SAMPLE] = {0};
    size_t taken = 0;
    int64_t count = mosaic->down.cells * mosaic->across.cells;
    for (int i = 0; i < TYPICAL_SAMPLE && count > 0; i++) {
        const struct mosaic_block *block = &mosaic->blocks[i * count / TYPICAL_SAMPLE];
        if (block->count > 0)
            means[taken++] = mosaic_mean(mosaic, block);
    }
    qsort(means, taken, sizeof *means, compare_values);
    return means[taken / 2];
}

static bool gather_edges(struct figure *figure, struct producer *producer, struct arena *arena,
                         struct error *err)
{
    struct mosaic *bounds = &figure->bounds;
    struct division bins = figure->mosaic.across;
    *bounds = (struct mosaic){
        .down = figure->mosaic.down,
        .across = division_by(bins.extent + 1, bins.span),
        .channels = 1,
    };
    if (!mosaic_gather(bounds, &figure->edges, producer, arena, err))
        return false;
    for (int i = 0; i < bounds->across.cells; i++) {
        const struct mosaic_block *block = &bounds->blocks[i];
        if (block->marks || (i > 0 && block->range.low < block[-1].range.high)) {
            error_set(err, "cannot plot a histogram whose edges are not finite and rising");
            return error_hint(err, "plot the counts alone, as in histogram(x, bins)[0]");
        }
    }
    figure->across = bounds->range;
    return true;
}

/* Both axes get the same span, which keeps the proportions. */
static void divide_image(struct mosaic *mosaic, const struct shape *shape, int rows, int columns)
{
    int64_t height = shape->extent[0], width = shape->extent[1];
    int64_t span =
        size_max(division_within(height, rows).span, division_within(width, columns).span);
    mosaic->down = division_by(height, span);
    mosaic->across = division_by(width, span);
}

bool figure_survey(struct figure *figure, int side, struct producer *producer, struct arena *arena,
                   struct error *err)
{
    struct mosaic *mosaic = &figure->mosaic;
    *mosaic = (struct mosaic){
        division_by(1, 1), division_within(shape_count(&figure->tensor.shape), 1), .channels = 1};
    if (!mosaic_gather(mosaic, &figure->tensor, producer, arena, err))
        return false;
    mosaic->blocks = NULL;
    divide_image(mosaic, &figure->tensor.shape, side, side);
    figure->scale = scale_of(figure);
    write_notes(figure);
    return true;
}

bool figure_gather(struct figure *figure, int rows, int columns, struct producer *producer,
                   struct arena *arena, struct error *err)
{
    const struct shape *shape = &figure->tensor.shape;
    struct mosaic *mosaic = &figure->mosaic;
    bool is_vector = shape->rank == 1;
    *mosaic = (struct mosaic){
        .down = division_within(is_vector ? 1 : shape->extent[0], rows),
        .across = division_within(shape->extent[!is_vector], is_vector ? VECTOR_CELLS : columns),
        .channels = figure->kind == FIGURE_IMAGE ? IMAGE_CHANNELS : 1,
    };
    if (figure->kind == FIGURE_IMAGE)
        divide_image(mosaic, shape, rows, columns);
    figure->across = figure_is_empty(figure)
                         ? RANGE_EMPTY
                         : (struct plot_range){0, (double)mosaic->across.extent - 1};
    if (!(figure->series_count > 0
              ? series_gather(figure, producer, arena, err)
              : mosaic_gather(mosaic, &figure->tensor, producer, arena, err)) ||
        (figure->kind == FIGURE_BARS && !gather_edges(figure, producer, arena, err)))
        return false;
    figure->scale = scale_of(figure);
    figure->zeros_apart =
        figure->kind != FIGURE_IMAGE && figure->series_count == 0 && has_common_zeros(mosaic);
    if (figure->kind == FIGURE_MAP)
        figure->typical = typical_value(mosaic);
    write_notes(figure);
    return true;
}
