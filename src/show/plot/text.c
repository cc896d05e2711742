/* A figure in characters: Braille dots for a line, and blocks for bars, maps and images. */
#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"
#include "show/plot/plot.h"
#include "show/plot/screen.h"
#include "show/plot/trace.h"

enum {
    WIDTH_MIN = 8,
    WIDTH_MAX = 160,
    NOTE_GAP = 3,
    TICK_COLUMNS = 8,
    TICK_ROWS = 2,

    CHART_ROWS = 15,
    DOTS_ACROSS = 2,
    DOTS_DOWN = 4,
    EIGHTHS = 8,
    PARTED_BAR_WIDTH = 3, /* from which bars have a gap between them */

    MAP_ROWS = 24,
    MAP_WIDTH_WANTED = 40,
    CELL_WIDTH_MAX = 8,
    SCALE_WIDTH = 30
};

static const struct colour blue = {{60, 140, 230}};
static const char *const levels[] = {"·", "░", "▒", "▓", "█"};
/* What tells series apart where there is no colour. */
static const char *const markers[SERIES_MAX] = {"*", "o", "+", "x", "#", "@", "%", "=", "&", "~"};
static const char *const shades[] = {"N", "+", "-", " "};

struct plot_page {
    struct pen pen;
    struct screen *screen;
    const struct figure *figure;
    int indent; /* the column of the vertical axis */
    int width;  /* of the data */
    struct ruler across, down;
    uint8_t dots[CHART_ROWS][WIDTH_MAX];
    uint8_t owners[CHART_ROWS][WIDTH_MAX]; /* the last series that has a dot there */
    struct slot slots[WIDTH_MAX * DOTS_ACROSS];
};

/* NULL if there is none. */
static const char *label_at(const struct ruler *ruler, int place)
{
    for (int i = 0; i < ruler->axis.count; i++)
        if (floor(ruler_place(ruler, ruler->axis.ticks[i].value)) == place)
            return ruler->axis.ticks[i].label.text;
    return NULL;
}

static void put_tone(struct screen *screen, struct tone tone)
{
    int count = COUNT_OF(levels);
    screen_ink(screen, colour_of_tone(tone));
    screen_put(screen, screen->palette != PALETTE_NONE ? levels[count - 1]
                       : tone.shade != SHADE_SCALE
                           ? shades[tone.shade]
                           : levels[size_min((int64_t)(tone.level * count), count - 1)]);
}

static bool has_markers(const struct screen *screen, const struct figure *figure)
{
    return screen->palette == PALETTE_NONE && figure->series_count > 1;
}

static void put_key(struct screen *screen, const struct figure *figure, int series)
{
    screen_ink(screen, colour_of_series(series));
    screen_put(screen, has_markers(screen, figure) ? markers[series] : "⠶");
    screen_plain(screen);
    screen_print(screen, " ");
}

static void write_caption(struct screen *screen, const struct figure *figure)
{
    bool is_coloured = screen->palette != PALETTE_NONE;
    for (int i = 0; i < figure->note_count; i++) {
        const struct note *note = &figure->notes[i];
        bool has_key = note->shade != SHADE_SCALE && figure->kind >= FIGURE_MAP;
        int key = has_key || note->series ? (int)strlen("[N] ") : 0;
        if (i > 0 && screen->column + NOTE_GAP + key + (int)strlen(note->text) > screen->columns)
            screen_end_line(screen);
        screen_move_to(screen, screen->column > 0 ? screen->column + NOTE_GAP : 0);
        if (has_key) {
            screen_print(screen, is_coloured ? "" : "[");
            put_tone(screen, (struct tone){note->shade, 0});
            screen_plain(screen);
            screen_print(screen, is_coloured ? " " : "] ");
        }
        if (note->series)
            put_key(screen, figure, (int)(note->series - figure->series));
        screen_print(screen, note->text);
    }
    screen_end_line(screen);
}

static void begin_row(const struct plot_page *page, const char *label)
{
    if (label) {
        screen_move_to(page->screen, page->indent - 1 - (int)strlen(label));
        screen_print(page->screen, label);
    }
    screen_move_to(page->screen, page->indent);
    screen_put(page->screen, label ? "┤" : "│");
}

static void write_horizontal_axis(const struct plot_page *page)
{
    struct screen *screen = page->screen;
    screen_move_to(screen, page->indent);
    screen_put(screen, "└");
    for (int x = 0; x < page->width; x++)
        screen_put(screen, label_at(&page->across, x) ? "┬" : "─");
    screen_end_line(screen);
    for (int x = 0; x < page->width; x++) {
        const char *label = label_at(&page->across, x);
        int length = label ? (int)strlen(label) : 0;
        int start = (int)size_min(page->indent + 1 + x - length / 2, screen->columns - length);
        if (label && (screen->column == 0 || start > screen->column)) {
            screen_move_to(screen, start);
            screen_print(screen, label);
        }
    }
    screen_end_line(screen);
}

static int width_beside(const struct plot_page *page)
{
    return (int)size_clamp(page->screen->columns - page->indent - 1, WIDTH_MIN, WIDTH_MAX);
}

static void set_dot(struct plot_page *page, int x, int height)
{
    static const uint8_t bits[DOTS_DOWN][DOTS_ACROSS] = {
        {0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}};
    int y = page->pen.height - 1 - height;
    page->dots[y / DOTS_DOWN][x / DOTS_ACROSS] |= bits[y % DOTS_DOWN][x % DOTS_ACROSS];
    page->owners[y / DOTS_DOWN][x / DOTS_ACROSS] = (uint8_t)page->pen.series;
}

static void stroke(struct pen *pen, struct point from, struct point to)
{
    int steps = (int)fmax(ceil(fmax(fabs(to.x - from.x), fabs(to.y - from.y))), 1);
    for (int i = 0; i <= steps; i++)
        set_dot((struct plot_page *)pen, (int)rint(from.x + (to.x - from.x) * i / steps),
                (int)rint(from.y + (to.y - from.y) * i / steps));
}

/* Fills the half of the character that the point is in. */
static void thick_dot(struct pen *pen, struct point point)
{
    for (int i = 0; i < 2 * DOTS_ACROSS; i++)
        set_dot((struct plot_page *)pen, (int)rint(point.x) ^ i % 2, (int)rint(point.y) ^ i / 2);
}

/* The Braille patterns are U+2800 plus their bits. */
static void put_dots(struct screen *screen, uint8_t dots)
{
    char pattern[] = {'\xe2', (char)(0xa0 | dots >> 6), (char)(0x80 | (dots & 0x3f)), '\0'};
    screen_put(screen, dots ? pattern : " ");
}

static void put_series(const struct plot_page *page, int row, int x)
{
    uint8_t dots = page->dots[row][x], owner = page->owners[row][x];
    if (dots && page->figure->series_count > 0)
        screen_ink(page->screen, colour_of_series(owner));
    if (dots && has_markers(page->screen, page->figure))
        screen_put(page->screen, markers[owner]);
    else
        put_dots(page->screen, dots);
}

/* Zero lies between two rows, and a bar that is not zero has some length. */
static const char *bar_at(const struct plot_page *page, const struct slot *slot, int row)
{
    static const char *const rising[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    static const char *const falling[] = {" ", "▔", "▔", "▀", "▀", "▀", "█", "█", "█"};
    struct plot_range scale = page->figure->scale;
    int base = (int)size_clamp((int64_t)rint(range_fraction(scale, 0) * CHART_ROWS), scale.low < 0,
                               CHART_ROWS - (scale.high > 0));
    int above = CHART_ROWS - 1 - row - base;
    double value = above >= 0 ? slot->range.high : slot->range.low;
    if (slot->bar_width >= PARTED_BAR_WIDTH || (above >= 0 ? value <= 0 : value >= 0))
        return " ";
    double rows = fabs(range_fraction(scale, value) * CHART_ROWS - base);
    int64_t length = size_max((int64_t)rint(rows * EIGHTHS), 1);
    return above >= 0 ? rising[size_clamp(length - above * EIGHTHS, 0, EIGHTHS)]
                      : falling[size_clamp(length + (above + 1) * EIGHTHS, 0, EIGHTHS)];
}

static void write_lane(const struct plot_page *page, enum shade mark)
{
    static const char *const signs[MARK_COUNT] = {"×", "▲", "▼"};
    int per_column = page->figure->kind == FIGURE_LINE ? DOTS_ACROSS : 1;
    if (page->figure->mosaic.marked[mark] == 0)
        return;
    begin_row(page, mark_name(mark));
    screen_ink(page->screen, colour_of_tone((struct tone){mark, 0}));
    for (int x = 0; x < page->width; x++) {
        const struct slot *slot = &page->slots[x * per_column];
        unsigned marks = slot->marks | slot[per_column - 1].marks;
        screen_put(page->screen, marks >> mark & 1 ? signs[mark] : " ");
    }
    screen_end_line(page->screen);
}

static void lay_out_chart(struct plot_page *page)
{
    const struct figure *figure = page->figure;
    const int64_t *marked = figure->mosaic.marked;
    bool bars = figure->kind == FIGURE_BARS;
    double dot = 1.0 / DOTS_DOWN;
    page->down = (struct ruler){.range = figure->scale, CHART_ROWS - dot / 2, dot / 2};
    axis_mark(&page->down.axis, figure->scale, figure_has_integers(figure),
              (struct axis_room){CHART_ROWS, TICK_ROWS, 0});
    page->indent = page->down.axis.widest + 1;
    for (int mark = 0; mark < MARK_COUNT; mark++)
        if (marked[mark] > 0)
            page->indent = (int)size_max(page->indent, (int64_t)strlen(mark_name(mark)) + 1);
    page->width = width_beside(page);
    /* Bins of one width get bars of one width. */
    if (bars && figure->mosaic.across.cells < page->width)
        page->width -= page->width % figure->mosaic.across.cells;
    dot = 1.0 / DOTS_ACROSS;
    page->across = (struct ruler){.range = figure->across, dot / 2, page->width - dot / 2};
    figure_mark_across(figure, &page->across.axis,
                       (struct axis_room){page->width, TICK_COLUMNS, 1});
}

static void write_chart(struct plot_page *page)
{
    bool bars = page->figure->kind == FIGURE_BARS;
    lay_out_chart(page);
    page->pen = (struct pen){page->width * DOTS_ACROSS, CHART_ROWS * DOTS_DOWN,
                             .lift = DOTS_DOWN / 2.0, .stroke = stroke, .dot = thick_dot};
    trace_slots(page->figure, page->slots, bars ? page->width : page->pen.width);
    if (!bars)
        trace_line(page->figure, &page->pen);
    write_lane(page, SHADE_NAN);
    write_lane(page, SHADE_PLUS_INFINITY);
    for (int row = 0; row < CHART_ROWS && !range_is_empty(page->figure->mosaic.range); row++) {
        begin_row(page, label_at(&page->down, row));
        screen_ink(page->screen, blue);
        for (int x = 0; x < page->width; x++) {
            if (bars)
                screen_put(page->screen, bar_at(page, &page->slots[x], row));
            else
                put_series(page, row, x);
        }
        screen_end_line(page->screen);
    }
    write_lane(page, SHADE_MINUS_INFINITY);
    write_horizontal_axis(page);
}

/* In colour, a character shows two cells: one in its upper half, and one behind it. */
static void put_cells(const struct plot_page *page, const struct mosaic_block *upper,
                      const struct mosaic_block *lower)
{
    const struct figure *figure = page->figure;
    if (page->screen->palette == PALETTE_NONE) {
        put_tone(page->screen, tone_of_cell(figure, &figure->mosaic, upper));
        return;
    }
    screen_ink(page->screen, colour_of_cell(figure, &figure->mosaic, upper));
    if (lower)
        screen_paper(page->screen, colour_of_cell(figure, &figure->mosaic, lower));
    screen_put(page->screen, "▀");
}

static void write_scale(const struct plot_page *page)
{
    struct screen *screen = page->screen;
    struct plot_range scale = page->figure->scale;
    struct label low = range_label(scale, scale.low), high = range_label(scale, scale.high);
    int taken = page->indent + (int)(strlen(low.text) + strlen(high.text)) + NOTE_GAP;
    int width = (int)size_clamp(screen->columns - taken, WIDTH_MIN, SCALE_WIDTH);
    screen_move_to(screen, page->indent + 1);
    screen_print(screen, low.text);
    screen_put(screen, " ");
    for (int x = 0; x < width; x++)
        put_tone(screen, (struct tone){SHADE_SCALE, (x + 0.5) / width});
    screen_plain(screen);
    screen_put(screen, " ");
    screen_print(screen, high.text);
    screen_end_line(screen);
}

/* A cell is `size` rows or columns long. An index is in the middle of its share of that. */
static void mark_indices(struct ruler *ruler, struct division division, double size, bool across)
{
    double share = size / (double)division.span, last = (double)division.extent - 1;
    *ruler = (struct ruler){.range = {0, last}, share / 2, share / 2 + share * last};
    axis_mark(
        &ruler->axis, ruler->range, true,
        (struct axis_room){(int)(share * last), across ? TICK_COLUMNS / 2 : TICK_ROWS, across});
}

/* Lengths down are in halves of a row, which are about as long as a column is wide. */
static void write_map(struct plot_page *page)
{
    const struct mosaic *mosaic = &page->figure->mosaic;
    int rows = mosaic->down.cells, columns = mosaic->across.cells;
    int64_t widest = size_min(width_beside(page) / columns, CELL_WIDTH_MAX);
    int64_t side = size_min(size_min(widest, 2 * MAP_ROWS / rows),
                            size_max(MAP_WIDTH_WANTED / size_max(rows, columns), 2));
    int height =
        page->screen->palette == PALETTE_NONE || side > 1 ? (int)size_max(side & ~1, 2) : 1;
    int width = (int)size_min(widest, size_max(height, MAP_WIDTH_WANTED / 2 / columns));
    page->width = columns * width;
    mark_indices(&page->down, mosaic->down, height / 2.0, false);
    mark_indices(&page->across, mosaic->across, width, true);
    int pitch = columns * mosaic->channels;
    for (int y = 0; y < rows * height; y += 2) {
        const struct mosaic_block *upper = mosaic->blocks + y / height * pitch;
        const struct mosaic_block *lower = mosaic->blocks + (y + 1) / height * pitch;
        begin_row(page, label_at(&page->down, y / 2));
        for (int x = 0; x < page->width; x++) {
            int place = x / width * mosaic->channels;
            put_cells(page, upper + place, y + 1 < rows * height ? lower + place : NULL);
        }
        screen_end_line(page->screen);
    }
    write_horizontal_axis(page);
    if (page->figure->kind == FIGURE_MAP && mosaic->range.low < mosaic->range.high)
        write_scale(page);
}

bool plot_write_text(struct output *output, const struct result *result,
                     const struct writing *writing, struct error *err)
{
    struct screen screen = screen_open(output, writing->columns, err);
    struct figure figure = {0};
    struct plot_page page = {.screen = &screen, .figure = &figure};
    if (!figure_choose(&figure, result, writing, err))
        return false;
    page.indent = snprintf(NULL, 0, "%" PRId64 " ", figure.tensor.shape.extent[0]);
    int rows = screen.palette == PALETTE_NONE ? MAP_ROWS : 2 * MAP_ROWS;
    struct arena scratch = {.budget = writing->arena->budget};
    screen.ok = figure_gather(&figure, rows, width_beside(&page), writing->producer, &scratch, err);
    if (screen.ok)
        write_caption(&screen, &figure);
    if (screen.ok && !figure_is_empty(&figure))
        (figure.kind >= FIGURE_MAP ? write_map : write_chart)(&page);
    arena_release(&scratch);
    return screen.ok;
}
