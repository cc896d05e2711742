/* Laying out and drawing a picture. All lengths are in pixels. */
#include "show/plot/picture.h"

#include "base/sizes.h"

enum {
    MARGIN = 20,
    GAP = 6,
    TICK = 6,
    LINE_PITCH = TEXT_HEIGHT + 12,
    TICK_SPACING = 50,
    NOTE_GAP = 2 * TEXT_ADVANCE,
    CAPTION_WIDTH_MIN = 640,

    CHART_WIDTH = 840,
    CHART_HEIGHT = 420,
    CHART_PADDING = 10,
    LIFT = 5,
    BAR_LENGTH_MIN = 3,
    PARTED_BAR_WIDTH = 4, /* from which bars have a gap between them */
    DOTTED_POINTS_MAX = 64,
    MARK_REACH = 2,

    MAP_CELLS_MAX = 512,
    MAP_CELLS_MIN = 128, /* on a short side, if it has as many values */
    MAP_SIDE_MAX = 2 * MAP_CELLS_MAX,
    MAP_SIDE_WANTED = 560,
    MAP_SIDE_MIN = 200,
    CELL_SIDE_MAX = 96,
    SCALE_WIDTH = 20,
    RINGED_CELL_MAX = 5, /* larger cells are easy to see */
    RINGED_COUNT_MAX = 24,
    RING_MARGIN = 5,
    CLASS_COUNT = SHADE_SCALE + 2
};

static const double line_radius = 1, dot_radius = 3.5, band_tint = 0.25;
static const struct colour ink = {{40, 40, 40}}, faint = {{228, 228, 228}};

struct picture {
    struct pen pen;
    const struct figure *figure;
    struct canvas *canvas;
    struct area data;
    int padding; /* between the data and the frame */
    struct ruler across, down, scale;
};

static void mark_ruler(struct ruler *ruler, struct plot_range range, bool whole, int length,
                       int advance)
{
    ruler->range = range;
    axis_mark(&ruler->axis, range, whole, (struct axis_room){length, TICK_SPACING, advance});
}

static int position_on(const struct ruler *ruler, double value)
{
    return (int)rint(ruler_place(ruler, value));
}

static struct colour colour_of_shade(enum shade shade)
{
    return colour_of_tone((struct tone){shade, 0});
}

/* Returns the height. Without a canvas it only measures. */
static int flow_caption(const struct figure *figure, struct canvas *canvas, int width)
{
    int x = MARGIN, y = MARGIN;
    for (int i = 0; i < figure->note_count; i++) {
        const struct note *note = &figure->notes[i];
        int key = note->shade == SHADE_SCALE && !note->series ? 0 : TEXT_HEIGHT + GAP;
        if (i > 0 && x + key + canvas_measure(note->text) > width - MARGIN) {
            x = MARGIN;
            y += LINE_PITCH;
        }
        if (canvas && key)
            canvas_fill(canvas, (struct area){x, y, TEXT_HEIGHT, TEXT_HEIGHT},
                        note->series ? colour_of_series((int)(note->series - figure->series))
                                     : colour_of_shade(note->shade));
        if (canvas)
            canvas_write(canvas, x + key, y, note->text, ink);
        x += key + canvas_measure(note->text) + NOTE_GAP;
    }
    return y + LINE_PITCH + GAP;
}

/* Places the data, whose size is set, with room for the labels and for this much more. */
static bool open_picture(struct picture *p, int left, int right, int above, int below,
                         struct arena *arena, struct error *err)
{
    int overhang = p->across.axis.widest * TEXT_ADVANCE / 2;
    left = (int)size_max(left, p->down.axis.widest * TEXT_ADVANCE) + GAP + TICK + p->padding;
    p->data.x = MARGIN + (int)size_max(left, overhang);
    int width = p->data.x + p->data.width + (int)size_max(right + p->padding, overhang) + MARGIN;
    width = (int)size_max(width, CAPTION_WIDTH_MIN);
    for (int i = 0; i < p->figure->note_count; i++)
        width = (int)size_max(width, canvas_measure(p->figure->notes[i].text) + 2 * MARGIN);
    p->data.y = flow_caption(p->figure, NULL, width) + p->padding + above;
    int bottom = p->data.y + p->data.height + below + p->padding;
    if (!canvas_open(p->canvas, width, bottom + TICK + GAP + TEXT_HEIGHT + MARGIN, arena, err))
        return false;
    flow_caption(p->figure, p->canvas, width);
    return true;
}

static void label_left(const struct picture *p, int y, const char *text)
{
    int x = p->data.x - p->padding - 1 - TICK;
    canvas_fill(p->canvas, (struct area){x, y, TICK, 1}, ink);
    canvas_write(p->canvas, x - GAP - canvas_measure(text) + TEXT_ZOOM, y - TEXT_HEIGHT / 2, text,
                 ink);
}

static void draw_axes(const struct picture *p, struct area framed)
{
    canvas_outline(p->canvas, framed, p->padding, ink);
    for (int i = 0; i < p->down.axis.count; i++)
        label_left(p, position_on(&p->down, p->down.axis.ticks[i].value),
                   p->down.axis.ticks[i].label.text);
    for (int i = 0, y = framed.y + framed.height + p->padding + 1; i < p->across.axis.count; i++) {
        const struct tick *tick = &p->across.axis.ticks[i];
        int x = position_on(&p->across, tick->value);
        canvas_fill(p->canvas, (struct area){x, y, 1, TICK}, ink);
        canvas_write(p->canvas, x - (canvas_measure(tick->label.text) - TEXT_ZOOM) / 2,
                     y + TICK + GAP, tick->label.text, ink);
    }
}

static struct point on_canvas(const struct picture *p, struct point point)
{
    return (struct point){p->data.x + point.x, p->data.y + p->data.height - 1 - point.y};
}

static void stroke(struct pen *pen, struct point from, struct point to)
{
    const struct picture *p = (struct picture *)pen;
    canvas_stroke(p->canvas, on_canvas(p, from), on_canvas(p, to), line_radius,
                  colour_of_series(pen->series));
}

static void dot(struct pen *pen, struct point point)
{
    const struct picture *p = (struct picture *)pen;
    canvas_stroke(p->canvas, on_canvas(p, point), on_canvas(p, point), dot_radius,
                  colour_of_series(pen->series));
}

static void draw_bars(const struct picture *p, const struct slot *slots)
{
    int base = position_on(&p->down, 0);
    for (int x = 0; x < p->data.width; x++) {
        struct plot_range range = slots[x].range;
        if (slots[x].bar_width >= PARTED_BAR_WIDTH)
            continue;
        int top = base + 1, bottom = base;
        if (range.high > 0)
            top = (int)size_min(position_on(&p->down, range.high), top - BAR_LENGTH_MIN);
        if (range.low < 0)
            bottom = (int)size_max(position_on(&p->down, range.low), bottom + BAR_LENGTH_MIN);
        canvas_fill(p->canvas, (struct area){p->data.x + x, top, 1, bottom - top + 1},
                    colour_of_series(0));
    }
}

/* A mark has a lane of its own beyond the values, and tints the columns that hold it. */
static void draw_lane(const struct picture *p, const struct slot *slots, enum shade mark, int y)
{
    struct colour colour = colour_of_shade(mark),
                  tint = colour_between(canvas_paper, colour, band_tint);
    label_left(p, y, mark_name(mark));
    for (int i = 0, x = p->data.x; i < p->data.width; i++, x++) {
        if (!(slots[i].marks >> mark & 1))
            continue;
        canvas_fill(p->canvas, (struct area){x, p->data.y, 1, p->data.height}, tint);
        canvas_fill(
            p->canvas,
            (struct area){x - MARK_REACH, y - TEXT_HEIGHT / 2, 2 * MARK_REACH + 1, TEXT_HEIGHT},
            colour);
    }
}

static void draw_grid(const struct picture *p)
{
    struct area line = {p->data.x - p->padding, 0, p->data.width + 2 * p->padding, 1};
    for (int i = 0; i < p->down.axis.count; i++) {
        line.y = position_on(&p->down, p->down.axis.ticks[i].value);
        canvas_fill(p->canvas, line, faint);
    }
}

/* `framed` has the data and the lanes. */
static void draw_values(struct picture *p, struct area framed)
{
    struct slot slots[CHART_WIDTH];
    trace_slots(p->figure, slots, CHART_WIDTH);
    const int lanes[MARK_COUNT] = {framed.y, p->data.y - LINE_PITCH, framed.y + framed.height - 1};
    for (int mark = MARK_COUNT; mark-- > 0;)
        if (p->figure->mosaic.marked[mark] > 0)
            draw_lane(p, slots, mark, lanes[mark]);
    p->pen = (struct pen){CHART_WIDTH, CHART_HEIGHT, LIFT, DOTTED_POINTS_MAX, stroke, dot};
    if (p->figure->kind == FIGURE_BARS)
        draw_bars(p, slots);
    else
        trace_line(p->figure, &p->pen);
}

static bool draw_chart(struct picture *p, struct arena *arena, struct error *err)
{
    const struct figure *figure = p->figure;
    const int64_t *marked = figure->mosaic.marked;
    int above = ((marked[SHADE_NAN] > 0) + (marked[SHADE_PLUS_INFINITY] > 0)) * LINE_PITCH;
    int below = (marked[SHADE_MINUS_INFINITY] > 0) * LINE_PITCH;
    int left = canvas_measure(mark_name(SHADE_PLUS_INFINITY));
    p->data = (struct area){.width = CHART_WIDTH, .height = CHART_HEIGHT};
    p->padding = CHART_PADDING;
    p->across.range = figure->across;
    figure_mark_across(figure, &p->across.axis,
                       (struct axis_room){CHART_WIDTH, TICK_SPACING, TEXT_ADVANCE});
    mark_ruler(&p->down, figure->scale, figure_has_integers(figure), CHART_HEIGHT, 0);
    if (!open_picture(p, left, 0, above, below, arena, err))
        return false;
    p->across.from = p->data.x;
    p->across.to = p->data.x + CHART_WIDTH - 1;
    p->down.from = p->data.y + CHART_HEIGHT - 1;
    p->down.to = p->data.y;
    struct area framed = {p->data.x, p->data.y - above, CHART_WIDTH, CHART_HEIGHT + above + below};
    draw_grid(p);
    draw_axes(p, framed);
    if (!figure_is_empty(figure))
        draw_values(p, framed);
    return true;
}

static void draw_scale(const struct picture *p)
{
    const struct ruler *scale = &p->scale;
    struct area bar = {p->data.x + p->data.width + MARGIN, p->data.y, SCALE_WIDTH, p->data.height};
    for (int y = 0; y < bar.height; y++) {
        struct tone tone = {SHADE_SCALE, 1 - (double)y / (bar.height - 1)};
        if (scale->range.low == scale->range.high)
            tone.level = range_fraction(scale->range, scale->range.low);
        if (p->figure->zeros_apart && (y >= bar.height - BAR_LENGTH_MIN || scale->range.high == 0))
            tone.shade = SHADE_ZERO;
        canvas_fill(p->canvas, (struct area){bar.x, bar.y + y, bar.width, 1}, colour_of_tone(tone));
    }
    canvas_outline(p->canvas, bar, 0, ink);
    for (int i = 0, x = bar.x + bar.width + 1; i < scale->axis.count; i++) {
        int y = position_on(scale, scale->axis.ticks[i].value);
        canvas_fill(p->canvas, (struct area){x, y, TICK, 1}, ink);
        canvas_write(p->canvas, x + TICK + GAP, y - TEXT_HEIGHT / 2,
                     scale->axis.ticks[i].label.text, ink);
    }
}

static struct area area_of_cell(const struct picture *p, int cell)
{
    const struct mosaic *mosaic = &p->figure->mosaic;
    int columns = mosaic->across.cells;
    int width = p->data.width / columns, height = p->data.height / mosaic->down.cells;
    return (struct area){p->data.x + cell % columns * width, p->data.y + cell / columns * height,
                         width, height};
}

/* The shade, with the upper half of the scale counted as one more. */
static int class_of(struct tone tone)
{
    return (int)tone.shade + (tone.shade == SHADE_SCALE && tone.level > 0.5);
}

static struct tone tone_at(const struct picture *p, int cell)
{
    return tone_of_cell(p->figure, &p->figure->mosaic, &p->figure->mosaic.blocks[cell]);
}

static void draw_ring(const struct picture *p, int cell)
{
    struct area area = area_of_cell(p, cell);
    struct colour colour = colour_of_tone(tone_at(p, cell));
    canvas_outline(p->canvas, area, RING_MARGIN, colour);
    canvas_outline(p->canvas, area, RING_MARGIN + 1, colour);
    canvas_outline(p->canvas, area, RING_MARGIN + 2, canvas_paper);
}

/* Small cells of a rare class get rings, which go under the rare cells themselves. */
static void draw_cells(const struct picture *p)
{
    const struct mosaic *mosaic = &p->figure->mosaic;
    int count = mosaic->down.cells * mosaic->across.cells, census[CLASS_COUNT] = {0};
    for (int i = 0; i < count; i++) {
        struct tone tone = tone_at(p, i);
        canvas_fill(p->canvas, area_of_cell(p, i), colour_of_tone(tone));
        census[class_of(tone)]++;
    }
    struct area first = area_of_cell(p, 0);
    if (size_min(first.width, first.height) > RINGED_CELL_MAX)
        return;
    int rare[CLASS_COUNT * RINGED_COUNT_MAX], rare_count = 0;
    for (int i = 0; i < count; i++)
        if (census[class_of(tone_at(p, i))] <= RINGED_COUNT_MAX)
            rare[rare_count++] = i;
    for (int i = 0; i < rare_count; i++)
        draw_ring(p, rare[i]);
    for (int i = 0; i < rare_count; i++)
        canvas_fill(p->canvas, area_of_cell(p, rare[i]), colour_of_tone(tone_at(p, rare[i])));
}

int picture_map_cells(const struct shape *shape, int axis)
{
    int64_t longer = size_max(shape->extent[0], shape->extent[1]);
    int64_t span = division_within(longer, MAP_CELLS_MAX).span;
    return (int)size_max(division_by(shape->extent[axis], span).cells, MAP_CELLS_MIN);
}

/* Cells are whole pixels, and square unless that would make a sliver of the map. */
static void size_map(struct picture *p)
{
    const struct mosaic *mosaic = &p->figure->mosaic;
    int rows = mosaic->down.cells, columns = mosaic->across.cells;
    int64_t longer = size_max(rows, columns);
    int64_t side = size_min(size_divide_up(MAP_SIDE_WANTED, longer), MAP_SIDE_MAX / longer);
    side = size_min(side, CELL_SIDE_MAX);
    p->data.width = columns * (int)size_max(side, size_divide_up(MAP_SIDE_MIN, columns));
    p->data.height = rows * (int)size_max(side, size_divide_up(MAP_SIDE_MIN, rows));
}

/* An index is in the middle of its share of a cell. */
static void place_indices(struct ruler *ruler, struct division division, int start, int length)
{
    double share = length / ((double)division.cells * (double)division.span);
    ruler->from = start - 0.5 + share / 2;
    ruler->to = ruler->from + share * (double)(division.extent - 1);
}

static bool draw_map(struct picture *p, struct arena *arena, struct error *err)
{
    const struct figure *figure = p->figure;
    const struct mosaic *mosaic = &figure->mosaic;
    size_map(p);
    mark_ruler(&p->across, figure->across, true, p->data.width, TEXT_ADVANCE);
    mark_ruler(&p->down, (struct plot_range){0, (double)mosaic->down.extent - 1}, true,
               p->data.height, 0);
    mark_ruler(&p->scale, figure->scale, figure_has_integers(figure), p->data.height, 0);
    int right = MARGIN + SCALE_WIDTH + TICK + GAP + p->scale.axis.widest * TEXT_ADVANCE;
    if (!open_picture(p, 0, right, 0, 0, arena, err))
        return false;
    place_indices(&p->across, mosaic->across, p->data.x, p->data.width);
    place_indices(&p->down, mosaic->down, p->data.y, p->data.height);
    p->scale.from = p->data.y + p->data.height - 1;
    p->scale.to = p->data.y;
    draw_cells(p);
    draw_axes(p, p->data);
    if (!range_is_empty(figure->scale))
        draw_scale(p);
    return true;
}

bool picture_draw(struct canvas *canvas, const struct figure *figure, struct arena *arena,
                  struct error *err)
{
    struct picture picture = {.figure = figure, .canvas = canvas};
    return figure->kind == FIGURE_MAP && !figure_is_empty(figure)
               ? draw_map(&picture, arena, err)
               : draw_chart(&picture, arena, err);
}
