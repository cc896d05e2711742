/* A result as a table: a heading for each part, and the items of lists and records one below
 * another. */
#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"
#include "show/terminal/grid.h"
#include "show/terminal/lists.h"
#include "show/terminal/terminal.h"
#include "tensor/dtypes.h"

enum {
    COLUMNS_DEFAULT = 80,
    COLUMNS_MIN = 32, /* any real number fits */
    INDENT = 2,
    DEPTH_SHOWN = 6,
    LINES_SHOWN = 2000, /* of items, after which nested lists and records give only a heading */
    TOP_ROWS = 20,
    NESTED_ROWS = 6,
    TOP_ITEMS = 20,
    NESTED_ITEMS = 6,
    FIELDS_SHOWN = 200,
    NAME_SHARE = 2, /* a name gets at most this fraction of the line */
    HEADING_SIZE = RANK_MAX * sizeof " x ?9223372036854775807" + sizeof "?complex128"
};

struct page {
    struct line line;
    const struct writing *writing;
    int items_written;
};

struct shown_entry {
    struct result result;
    const char *name;
    char number[sizeof "[-9223372036854775808]"];
};

static bool write_below(struct page *page, const struct result *parent, int depth,
                        struct error *err);

/* Whether a result is a tensor in which at most values are missing. If so, gives its shape. */
static bool is_rectangular(const struct result *result, struct shape *shape)
{
    if (result->kind != RESULT_RAGGED) {
        *shape = result->shape;
        return result->kind == RESULT_TENSOR;
    }
    shape->rank = result->nesting->rank;
    for (int i = 0; i < shape->rank; i++) {
        const struct nesting_axis *axis = &result->nesting->axes[i];
        shape->extent[i] = i == 0 ? axis->count : axis->length;
        if (shape->extent[i] == LENGTH_VARIES || (axis->present && i < shape->rank - 1))
            return false;
    }
    return true;
}

/* As in Awkward Array, a question mark stands before what may be null. */
static void describe_ragged(const struct result *ragged, char room[HEADING_SIZE])
{
    const struct nesting *nesting = ragged->nesting;
    char *at = stpcpy(room, nesting->axes[nesting->rank - 1].present ? "?" : "");
    at = stpcpy(stpcpy(at, dtype_name(ragged->dtype)), " ");
    struct shape shape;
    if (is_rectangular(ragged, &shape)) {
        stpcpy(at, shape_text(&shape).text);
        return;
    }
    at += sprintf(at, "%" PRId64, nesting->axes[0].count);
    for (int axis = 1; axis < nesting->rank; axis++) {
        at = stpcpy(at, nesting->axes[axis - 1].present ? " x ?" : " x ");
        int64_t length = nesting->axes[axis].length;
        at = length == LENGTH_VARIES ? stpcpy(at, "var") : at + sprintf(at, "%" PRId64, length);
    }
}

/* `room` is used unless the heading is the result's own text. */
static const char *heading(const struct result *result, char room[HEADING_SIZE])
{
    if (result->kind == RESULT_STRING || result->kind == RESULT_NULL)
        return result->kind == RESULT_STRING ? result->text : "null";
    if (result->kind == RESULT_TENSOR || result->dictionary)
        snprintf(room, HEADING_SIZE, "%s %s",
                 result->dictionary ? "text" : dtype_name(result->dtype),
                 shape_text(&result->shape).text);
    else if (result->kind == RESULT_RAGGED)
        describe_ragged(result, room);
    else
        snprintf(room, HEADING_SIZE, "%s of %" PRId64 " %s%s",
                 result->kind == RESULT_LIST ? "list" : "record", result->count,
                 result->kind == RESULT_LIST ? "item" : "field", result->count == 1 ? "" : "s");
    return room;
}

/* The first strings of a column, for as long as the line has room. */
static bool write_strings(struct page *page, const struct result *text, int beside,
                          struct error *err)
{
    struct producer *producer = page->writing->producer;
    struct line *line = &page->line;
    struct result item;
    line_pad_to(line, beside - LINE_GAP);
    for (int64_t i = 0; i < text->count; i++) {
        if (!producer->item(producer, text, i, &item, err))
            return false;
        const char *string = item.kind == RESULT_NULL ? "null" : *item.text ? item.text : "\"\"";
        int more = i + 1 < text->count ? LINE_GAP + LINE_ELLIPSIS_WIDTH : 0;
        bool fits = line->width + LINE_GAP + line_measure(string) + more <= line->columns;
        line_pad_to(line, line->width + LINE_GAP);
        line_add(line, fits || i == 0 ? string : LINE_ELLIPSIS);
        if (!fits)
            break;
    }
    return line_end(line, err);
}

/* Goes on from the result's name, if it has one. A row of values may begin at column `beside`. */
static bool write_result(struct page *page, const struct result *result, int depth, int beside,
                         struct error *err)
{
    struct line *line = &page->line;
    char room[HEADING_SIZE];
    line_add(line, heading(result, room));
    if (result->kind == RESULT_TENSOR || result->kind == RESULT_RAGGED) {
        struct grid_room place = {
            .beside = depth > 0 ? (int)size_max(beside, line->width + LINE_GAP) : 0,
            .indent = depth * INDENT,
            .rows = depth > 0 ? NESTED_ROWS : TOP_ROWS,
        };
        struct shape shape;
        return is_rectangular(result, &shape)
                   ? grid_write(line, result, &shape, place, page->writing, err)
                   : lists_write(line, result, place, page->writing, err);
    }
    if (result->dictionary && result->shape.rank == 1 && depth > 0)
        return write_strings(page, result, beside, err);
    bool has_items = result->kind == RESULT_LIST || result->kind == RESULT_RECORD;
    return line_end(line, err) &&
           (!has_items || depth == DEPTH_SHOWN || page->items_written >= LINES_SHOWN ||
            write_below(page, result, depth, err));
}

static bool fetch_entries(struct producer *producer, const struct result *parent,
                          struct shown_entry *entries, int64_t shown, struct error *err)
{
    int digits = snprintf(NULL, 0, "%" PRId64, parent->count - 1);
    for (int64_t i = 0; i < shown; i++) {
        struct shown_entry *entry = &entries[i];
        int64_t index = i < (shown + 1) / 2 ? i : parent->count - shown + i;
        if (!producer->item(producer, parent, index, &entry->result, err))
            return false;
        snprintf(entry->number, sizeof entry->number, "[%*" PRId64 "]", digits, index);
        entry->name = parent->kind == RESULT_RECORD ? entry->result.key : entry->number;
    }
    return true;
}

static bool write_entries(struct page *page, const struct shown_entry *entries, int64_t shown,
                          bool elided, int depth, struct error *err)
{
    struct line *line = &page->line;
    int64_t name_width = 0, heading_width = 0;
    for (int64_t i = 0; i < shown; i++) {
        const struct result *result = &entries[i].result;
        char room[HEADING_SIZE];
        struct shape shape;
        name_width = size_max(name_width, line_measure(entries[i].name));
        if ((is_rectangular(result, &shape) || result->dictionary) && shape.rank <= 1)
            heading_width = size_max(heading_width, line_measure(heading(result, room)));
    }
    int indent = depth * INDENT;
    int name_end = indent + (int)size_min(name_width, (line->columns - indent) / NAME_SHARE);
    for (int64_t i = 0; i < shown; i++) {
        if (elided && i == (shown + 1) / 2 && !line_write_gap(line, indent, err))
            return false;
        line_pad_to(line, indent);
        line_add_within(line, entries[i].name, name_end);
        line_pad_to(line, name_end + LINE_GAP);
        page->items_written++;
        int beside = line->width + (int)heading_width + LINE_GAP;
        if (!write_result(page, &entries[i].result, depth + 1, beside, err))
            return false;
    }
    return true;
}

static bool write_below(struct page *page, const struct result *parent, int depth,
                        struct error *err)
{
    int64_t most = parent->kind == RESULT_RECORD ? FIELDS_SHOWN : depth ? NESTED_ITEMS : TOP_ITEMS;
    int64_t shown = size_min(parent->count, most);
    struct arena scratch = {.budget = page->writing->arena->budget};
    struct shown_entry *entries = arena_alloc(&scratch, (size_t)shown, sizeof *entries, err);
    bool ok = entries && fetch_entries(page->writing->producer, parent, entries, shown, err) &&
              write_entries(page, entries, shown, shown < parent->count, depth, err);
    arena_release(&scratch);
    return ok;
}

bool terminal_write_table(struct output *output, const struct result *result,
                          const struct writing *writing, struct error *err)
{
    int columns = writing->columns > 0 ? writing->columns : COLUMNS_DEFAULT;
    struct page page = {
        .line = {output, (int)size_clamp(columns, COLUMNS_MIN, LINE_COLUMNS_MAX), .width = 0},
        .writing = writing,
    };
    return write_result(&page, result, 0, 0, err);
}
