/* Where the cells of a vector fall on a raster. */
#include "show/plot/trace.h"

#include "base/sizes.h"

/* Points that no line joins get dots up to this many times as many. */
enum { SCATTER_DOTS = 16 };

/* Whether a cell has a place along the horizontal axis. */
static bool has_position(const struct figure *figure, int cell)
{
    return !figure->has_x || figure->labels || figure->bounds.blocks[cell].count > 0;
}

static double line_position(const struct figure *figure, int cell, int width)
{
    if (figure->has_x && !figure->labels) {
        struct plot_range own = figure->bounds.blocks[cell].range;
        double middle = own.low < own.high ? own.low / 2 + own.high / 2 : own.low;
        return range_fraction(figure->across, middle) * (width - 1);
    }
    struct division across = figure->mosaic.across;
    double first = (double)(cell * across.span);
    double last = fmin(first + (double)across.span, (double)across.extent) - 1;
    return range_fraction(figure->across, (first + last) / 2) * (width - 1);
}

static double height_of(const struct figure *figure, const struct pen *pen, double value)
{
    double height = range_fraction(figure->scale, value) * (pen->height - 1);
    return figure->zeros_apart && value > 0 ? fmax(height, pen->lift) : height;
}

static double nearest_within(double value, struct plot_range range)
{
    return fmin(fmax(value, range.low), range.high);
}

/* Empty for a cell that has no finite value, or is past either end. */
static struct plot_range heights_of(const struct figure *figure, const struct pen *pen, int cell)
{
    const struct mosaic *mosaic =
        figure->series_count > 0 ? &figure->series[pen->series].mosaic : &figure->mosaic;
    if (cell < 0 || cell >= mosaic->across.cells || mosaic->blocks[cell].count == 0 ||
        !has_position(figure, cell))
        return RANGE_EMPTY;
    struct plot_range values = mosaic->blocks[cell].range;
    return (struct plot_range){height_of(figure, pen, values.low),
                               height_of(figure, pen, values.high)};
}

static void trace_series(const struct figure *figure, struct pen *pen)
{
    for (int i = 0; i < figure->mosaic.across.cells; i++) {
        struct plot_range before = heights_of(figure, pen, i - 1),
                          here = heights_of(figure, pen, i);
        if (range_is_empty(here))
            continue;
        double x = line_position(figure, i, pen->width);
        pen->stroke(pen, (struct point){x, here.low}, (struct point){x, here.high});
        if (figure->mosaic.across.extent <=
                pen->dotted_count * (figure->is_scatter ? SCATTER_DOTS : 1) ||
            range_is_empty(range_join(before, heights_of(figure, pen, i + 1))))
            pen->dot(pen, (struct point){x, here.high});
        if (range_is_empty(before) || figure->is_scatter)
            continue;
        /* Neighbours are joined where they come closest. */
        struct point from = {line_position(figure, i - 1, pen->width),
                             nearest_within(here.low, before)};
        pen->stroke(pen, from, (struct point){x, nearest_within(from.y, here)});
    }
}

void trace_line(const struct figure *figure, struct pen *pen)
{
    for (pen->series = 0; pen->series == 0 || pen->series < figure->series_count; pen->series++)
        trace_series(figure, pen);
}

static int edge_position(const struct figure *figure, int cell, int width)
{
    double edge = cell < figure->mosaic.across.cells ? figure->bounds.blocks[cell].range.low
                                                     : figure->across.high;
    return (int)rint(range_fraction(figure->across, edge) * width);
}

void trace_slots(const struct figure *figure, struct slot *slots, int width)
{
    bool bars = figure->kind == FIGURE_BARS;
    for (int x = 0; x < width; x++)
        slots[x] = (struct slot){.range = RANGE_EMPTY};
    for (int i = 0; i < figure->mosaic.across.cells; i++) {
        const struct mosaic_block *block = &figure->mosaic.blocks[i];
        if (!has_position(figure, i))
            continue;
        int first = bars ? (int)size_min(edge_position(figure, i, width), width - 1)
                         : (int)rint(line_position(figure, i, width));
        int end = (int)size_max(bars ? edge_position(figure, i + 1, width) : 0, first + 1);
        for (int x = first; x < end; x++) {
            slots[x].range = range_join(slots[x].range, block->range);
            slots[x].marks |= block->marks;
        }
        slots[end - 1].bar_width = end - first;
    }
}
