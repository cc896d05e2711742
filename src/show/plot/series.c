/* Gathering the series, and the column that they are drawn against. */
#include "show/plot/series.h"

#include "base/sizes.h"
#include "base/utf8.h"
#include "show/terminal/glyph.h"

enum {
    SCATTER_POINTS_MAX = 1 << 18,
    LABEL_SIZE_MAX = 20 /* in bytes */
};

void series_spell(char *to, size_t size, const char *text)
{
    char escaped[NOTE_SIZE + sizeof(struct glyph)] = "", *end = escaped;
    while (*text && end < escaped + NOTE_SIZE)
        end = stpcpy(end, glyph_next(&text).text);
    utf8_excerpt(to, size, escaped, end);
}

/* Whether the cells follow one another in one direction. */
static bool is_ordered(const struct mosaic *x)
{
    bool rises = true, falls = true;
    struct plot_range before = RANGE_EMPTY;
    for (const struct mosaic_block *block = x->blocks; block < x->blocks + x->across.cells;
         block++) {
        if (block->count > 0 && !range_is_empty(before)) {
            rises &= block->range.low >= before.high;
            falls &= block->range.high <= before.low;
        }
        before = block->count > 0 ? block->range : before;
    }
    return rises || falls;
}

/* Points in no order cannot share a cell, so each gets its own. */
static bool gather_x(struct figure *figure, struct producer *producer, struct arena *arena,
                     struct error *err)
{
    struct mosaic *x = &figure->bounds;
    int64_t rows = figure->mosaic.across.extent;
    *x = figure->mosaic;
    if (!mosaic_gather(x, &figure->edges, producer, arena, err))
        return false;
    figure->across = x->range;
    if (!(figure->is_scatter = !is_ordered(x)) || !mosaic_is_reduced(x))
        return true;
    if (rows > SCATTER_POINTS_MAX)
        return error_set(err, "cannot plot more than %d rows against a column that is in no order",
                         SCATTER_POINTS_MAX) ||
               error_hint(err, "sort them with sort_values, or count them with histogram2d");
    figure->mosaic.across = division_by(rows, 1);
    *x = figure->mosaic;
    return mosaic_gather(x, &figure->edges, producer, arena, err);
}

static bool gather_labels(struct figure *figure, struct producer *producer, struct arena *arena,
                          struct error *err)
{
    struct result codes = figure->edges;
    struct sink sink = {"memory", arena_alloc(arena, (size_t)codes.count, sizeof(int32_t), err)};
    figure->labels = sink.memory;
    return sink.memory && producer_pour(producer, &codes, &sink, err);
}

static bool gather_all(struct figure *figure, struct producer *producer, struct arena *arena,
                       struct error *err)
{
    struct mosaic *all = &figure->mosaic;
    if (figure->has_x &&
        !(figure->edges.dictionary ? gather_labels : gather_x)(figure, producer, arena, err))
        return false;
    for (struct plot_series *each = figure->series; each < figure->series + figure->series_count;
         each++) {
        each->mosaic = *all;
        if (!mosaic_gather(&each->mosaic, &each->tensor, producer, arena, err))
            return false;
    }
    return (all->blocks = arena_alloc(arena, (size_t)all->across.cells, sizeof *all->blocks, err));
}

bool series_gather(struct figure *figure, struct producer *producer, struct arena *arena,
                   struct error *err)
{
    struct mosaic *all = &figure->mosaic;
    producer->pours_again = true;
    bool gathered = gather_all(figure, producer, arena, err);
    producer->pours_again = false;
    all->range = RANGE_EMPTY;
    for (int i = 0; gathered && i < figure->series_count; i++) {
        const struct mosaic *own = &figure->series[i].mosaic;
        all->range = range_join(all->range, own->range);
        for (int mark = 0; mark < MARK_COUNT; mark++)
            all->marked[mark] += own->marked[mark];
        for (int cell = 0; cell < all->across.cells; cell++)
            all->blocks[cell].marks |= own->blocks[cell].marks;
    }
    return gathered;
}

void figure_mark_across(const struct figure *figure, struct axis *axis, struct axis_room room)
{
    const struct dictionary *words = figure->labels ? figure->edges.dictionary : NULL;
    bool is_whole =
        figure->kind != FIGURE_BARS && !(figure->has_x && dtype_is_float(figure->edges.dtype));
    int widest = 0;
    for (int64_t row = 0; words && row < figure->edges.count; row++)
        widest = (int)size_max(widest,
                               (int64_t)strnlen(words->words[figure->labels[row]], LABEL_SIZE_MAX));
    room.spacing = (int)size_max(room.spacing, (int64_t)(widest + 2) * room.advance * (widest > 0));
    axis_mark(axis, figure->across, is_whole, room);
    for (struct tick *tick = axis->ticks; words && tick < axis->ticks + axis->count; tick++) {
        series_spell(tick->label.text, LABEL_SIZE_MAX + 1,
                     words->words[figure->labels[(int64_t)tick->value]]);
        axis->widest = (int)size_max(axis->widest, (int64_t)strlen(tick->label.text));
    }
}
