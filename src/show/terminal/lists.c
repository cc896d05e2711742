/* A ragged tensor as one row for each innermost list. A list further out that is empty or missing
 * gets a row too, with a shorter index. */
#include "show/terminal/lists.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"
#include "show/terminal/cell.h"

enum {
    LARGE_KEPT = 4, /* of the entries of one list, if all are too large to be shown whole */
    NOTE_SIZE = sizeof "9223372036854775807 values"
};

struct shown_row {
    int depth; /* of the index */
    int64_t index[RANK_MAX];
    bool missing, follows_gap;
    int64_t length;
    struct terminal_cell cells[CELLS_ACROSS_MAX]; /* from the edges of the list */
};

struct list_sheet {
    const struct result *ragged;
    struct shown_row *rows;
    int row_count;
    int64_t index[RANK_MAX]; /* of the entry that is being added */
    bool in_gap;             /* entries have been left out since the last row */

    /* A list that is longer than `slots` fills them from both ends, with an ellipsis between. */
    int slots;
    bool elides;
    int whole[CELLS_ACROSS_MAX], rest[CELLS_ACROSS_MAX];
    int index_width[RANK_MAX], label_width;
    bool labelled; /* with indices, and the lengths of elided lists */
};

/* Consecutive entries of one axis. */
struct shown_span {
    int axis;
    int64_t first, end;
};

static struct shown_span inside(const struct nesting *nesting, int axis, int64_t entry)
{
    const struct nesting_axis *next = &nesting->axes[axis + 1];
    return (struct shown_span){axis + 1, nesting_start(next, entry),
                               nesting_start(next, entry + 1)};
}

static bool is_one_row(const struct nesting *nesting, struct shown_span list)
{
    return list.axis == nesting->rank - 1 || list.first == list.end;
}

/* The rows that show all of a list, or some number above `most`. */
static int rows_needed(const struct nesting *nesting, struct shown_span list, int most)
{
    if (is_one_row(nesting, list))
        return 1;
    int rows = 0;
    for (int64_t entry = list.first; entry < list.end && rows <= most; entry++)
        rows += rows_needed(nesting, inside(nesting, list.axis, entry), most - rows);
    return rows;
}

static void add_row(struct list_sheet *sheet, struct shown_span list, bool missing)
{
    struct shown_row *row = &sheet->rows[sheet->row_count++];
    row->depth = list.axis;
    memcpy(row->index, sheet->index, sizeof row->index);
    row->missing = missing;
    row->follows_gap = sheet->in_gap;
    row->length = list.end - list.first;
    sheet->in_gap = false;
    int64_t kept = size_min(row->length, CELLS_ACROSS_MAX);
    for (int64_t i = 0; i < kept; i++)
        cell_format_ragged(&row->cells[i], sheet->ragged,
                           list.first + cell_edge_position(i, kept, row->length));
}

/* How many entries from the edges of a list fit in `rows`, if each is cut down to `share`. */
static int64_t count_kept(const struct nesting *nesting, struct shown_span list, int rows,
                          int share)
{
    int64_t kept = 0;
    for (; kept < list.end - list.first; kept++) {
        int64_t entry = kept % 2 ? list.end - 1 - kept / 2 : list.first + kept / 2;
        int needed = rows_needed(nesting, inside(nesting, list.axis, entry), share + 1);
        rows -= needed <= share + 1 ? needed : share;
        if (rows < 0)
            break;
    }
    return size_max(kept, 1);
}

/* Adds about `rows` rows, and at most twice that, for a list of lists. */
static void add_rows(struct list_sheet *sheet, struct shown_span list, int rows)
{
    const struct nesting *nesting = sheet->ragged->nesting;
    const bool *present = nesting->axes[list.axis].present;
    int64_t count = list.end - list.first, kept = count;
    int share = rows;
    /* An ellipsis takes as much room as the one row that it would stand for. */
    if (rows_needed(nesting, list, rows + 1) > rows + 1) {
        share = (int)size_max(rows / size_clamp(count, 1, LARGE_KEPT), 1);
        kept = count_kept(nesting, list, rows, share);
    }
    for (int64_t i = 0; i < kept; i++) {
        sheet->index[list.axis] = cell_edge_position(i, kept, count);
        int64_t entry = list.first + sheet->index[list.axis];
        struct shown_span inner = inside(nesting, list.axis, entry);
        if (is_one_row(nesting, inner))
            add_row(sheet, inner, present && !present[entry]);
        else
            add_rows(sheet, inner, share);
        sheet->in_gap |= kept < count && i + 1 == (kept + 1) / 2;
    }
}

/* What a row shows in a slot, which it must reach. */
static const struct terminal_cell *cell_in(const struct list_sheet *sheet,
                                           const struct shown_row *row, int slot)
{
    int64_t kept = size_min(row->length, CELLS_ACROSS_MAX);
    return &row->cells[cell_edge_position(slot, size_min(kept, sheet->slots), kept)];
}

static int write_note(char note[NOTE_SIZE], int64_t length)
{
    return snprintf(note, NOTE_SIZE, "%" PRId64 " values", length);
}

static int64_t longest_row(const struct list_sheet *sheet)
{
    int64_t longest = 0;
    for (int i = 0; i < sheet->row_count; i++)
        longest = size_max(longest, sheet->rows[i].length);
    return longest;
}

/* Measures the slots, and returns the width that they take with brackets and notes. */
static int measure_slots(struct list_sheet *sheet)
{
    int width = (int)strlen("[]") - LINE_GAP;
    for (int slot = 0; slot < sheet->slots; slot++) {
        sheet->whole[slot] = sheet->rest[slot] = 0;
        for (int i = 0; i < sheet->row_count; i++) {
            if (slot >= sheet->rows[i].length)
                continue;
            const struct terminal_cell *cell = cell_in(sheet, &sheet->rows[i], slot);
            sheet->whole[slot] = (int)size_max(sheet->whole[slot], cell->whole);
            sheet->rest[slot] = (int)size_max(sheet->rest[slot], cell->rest);
        }
        width += sheet->whole[slot] + sheet->rest[slot] + LINE_GAP;
    }
    int64_t longest = longest_row(sheet);
    sheet->elides = longest > sheet->slots;
    if (sheet->elides)
        width += LINE_ELLIPSIS_WIDTH + LINE_GAP;
    char note[NOTE_SIZE];
    if (sheet->elides && sheet->labelled)
        width += LINE_GAP + write_note(note, longest);
    return (int)size_max(width, (int64_t)strlen("null"));
}

/* Drops slots until the rows fit, and returns whether they do. */
static bool fit(struct list_sheet *sheet, int width)
{
    sheet->slots = (int)size_min(longest_row(sheet), CELLS_ACROSS_MAX);
    while (sheet->slots > 1 && measure_slots(sheet) > width)
        sheet->slots--;
    return measure_slots(sheet) <= width;
}

static void measure_labels(struct list_sheet *sheet)
{
    for (const struct shown_row *row = sheet->rows; row < sheet->rows + sheet->row_count; row++)
        for (int axis = 0; axis < row->depth; axis++)
            sheet->index_width[axis] = (int)size_max(
                sheet->index_width[axis], snprintf(NULL, 0, "%" PRId64, row->index[axis]));
    sheet->label_width = LINE_GAP;
    for (int axis = 0; axis < RANK_MAX && sheet->index_width[axis] > 0; axis++)
        sheet->label_width += sheet->index_width[axis] + (int)strlen(", ");
}

static void add_values(struct line *line, const struct list_sheet *sheet,
                       const struct shown_row *row)
{
    line_add(line, "[");
    int at = line->width;
    for (int slot = 0; slot < size_min(row->length, sheet->slots); slot++) {
        const struct terminal_cell *cell = cell_in(sheet, row, slot);
        line_pad_to(line, at + sheet->whole[slot] - cell->whole);
        line_add(line, cell->text);
        at += sheet->whole[slot] + sheet->rest[slot] + LINE_GAP;
        if (!sheet->elides || slot + 1 != (sheet->slots + 1) / 2)
            continue;
        if (row->length > sheet->slots) {
            line_pad_to(line, at);
            line_add(line, LINE_ELLIPSIS);
        }
        at += LINE_ELLIPSIS_WIDTH + LINE_GAP;
    }
    line_add(line, "]");
    if (sheet->labelled && row->length > sheet->slots) {
        char note[NOTE_SIZE];
        write_note(note, row->length);
        line_pad_to(line, at + (int)strlen("]"));
        line_add(line, note);
    }
}

static bool write_rows(struct line *line, struct list_sheet *sheet, int indent, struct error *err)
{
    /* The values matter more than their labels. */
    measure_labels(sheet);
    sheet->labelled = true;
    sheet->labelled = fit(sheet, line->columns - indent - sheet->label_width);
    if (!sheet->labelled && !fit(sheet, line->columns - indent))
        indent = 0;
    for (const struct shown_row *row = sheet->rows; row < sheet->rows + sheet->row_count; row++) {
        if (row->follows_gap && !line_write_gap(line, indent, err))
            return false;
        line_pad_to(line, indent);
        if (sheet->labelled) {
            line_add_index(line, row->index, sheet->index_width, row->depth);
            line_pad_to(line, indent + sheet->label_width);
        }
        if (row->missing)
            line_add(line, "null");
        else
            add_values(line, sheet, row);
        if (!line_end(line, err))
            return false;
    }
    return !sheet->in_gap || line_write_gap(line, indent, err);
}

bool lists_write(struct line *line, const struct result *ragged, struct grid_room room,
                 const struct writing *writing, struct error *err)
{
    struct arena scratch = {.budget = writing->arena->budget};
    struct list_sheet sheet = {
        .ragged = ragged,
        .rows = arena_alloc(&scratch, 2 * (size_t)room.rows, sizeof *sheet.rows, err),
    };
    if (sheet.rows)
        add_rows(&sheet, (struct shown_span){0, 0, ragged->nesting->axes[0].count}, room.rows);
    bool ok = sheet.rows && line_end(line, err) && write_rows(line, &sheet, room.indent, err);
    arena_release(&scratch);
    return ok;
}
