/* Whether the first row holds names. Where it could as well hold values, the user is asked. */
#include "io/table/header.h"

#include <inttypes.h>

#include "io/table/top.h"
#include "io/table/units.h"

enum {
    CELLS_BELOW = 1024, /* that are examined for floats under a row of labels */
    YEAR_FIRST = 1800,
    YEAR_LAST = 2200
};

enum verdict { VERDICT_VALUES, VERDICT_NAMES, VERDICT_FAILED };

static enum verdict ask(struct top *top, const struct table_row *row, const char *what,
                        struct error *err)
{
    const char *end = row->start + strcspn(row->start, "\r\n");
    sheet_error(err, top->sheet, row->start, 0, "the first row, '%s', could be %s",
                sheet_excerpt(row->start, end).text, what);
    error_hint(err, "add --header if the row holds names, or --no-header if it holds values");
    return VERDICT_FAILED;
}

/* The first of the consecutive integers that a row holds after `skipped` cells, or -1. */
static int64_t first_label(const struct sheet *sheet, const struct table_row *row, int64_t skipped)
{
    const char *at = row->start;
    int64_t first = -1, label;
    for (int64_t i = 0; i < row->reach; i++) {
        struct sheet_cell cell;
        struct table_entry entry;
        at = sheet_read_cell(sheet, at, &cell);
        entry_read(&cell, sheet->point, &entry);
        if (i < skipped)
            continue;
        if (entry.kind != ENTRY_INTEGER || !entry_store(&entry, DTYPE_I64, &label) || label < 0 ||
            (i > skipped && label - first != i - skipped))
            return -1;
        first = i == skipped ? label : first;
    }
    return first;
}

/* Which kinds of entry the first cells from `at` on have, as bits. */
static unsigned kinds_from(const struct sheet *sheet, const char *at)
{
    unsigned kinds = 0;
    struct sheet_cell cell = {.last = true};
    for (int i = 0; i < CELLS_BELOW; i++) {
        if (cell.last && (at = sheet_find_row(sheet, at, sheet->end)) >= sheet->end)
            break;
        at = sheet_read_cell(sheet, at, &cell);
        kinds |= 1U << top_read_entry(sheet, &cell, &(struct table_entry){0});
    }
    return kinds;
}

/* For a row with no name in it. pandas calls columns 0, 1, 2 unless it is told otherwise, and
 * writes an empty name above its index. */
static enum verdict judge_labels(struct top *top, const struct table_row *row,
                                 const struct table_row *below, struct error *err)
{
    if (!below)
        return VERDICT_VALUES;
    const struct sheet *sheet = top->sheet;
    bool has_corner = row_opens_empty(row) && row->reach > 1 && row_breadth(row) == row->reach;
    int64_t first = first_label(sheet, row, has_corner);
    unsigned kinds = kinds_from(sheet, row->end);
    bool over_floats = kinds & (1U << ENTRY_REAL | 1U << ENTRY_COMPLEX | 1U << ENTRY_BOOL);
    bool are_labels = first == 0 || (first >= YEAR_FIRST && first <= YEAR_LAST && row->used > 1);
    if (has_corner && !row_opens_empty(below)) {
        bool counts_rows = below->first.end == below->first.start + 1 && *below->first.start == '0';
        if (top_read_entry(sheet, &below->first, &(struct table_entry){0}) == ENTRY_TEXT)
            return VERDICT_NAMES;
        if (first == 0 && (counts_rows || over_floats || row->used > 1))
            return VERDICT_NAMES;
        if (are_labels || counts_rows)
            return ask(top, row, "values, or the names of an index and its columns", err);
    }
    /* A column of floats from awk or printf may well begin with 0. */
    if (row->reach == 1 && (!top->is_named || kinds & 1U << ENTRY_INTEGER))
        return VERDICT_VALUES;
    return are_labels && over_floats ? ask(top, row, "values, or the names of the columns", err)
                                     : VERDICT_VALUES;
}

/* What the cells of a row are, given those below them. */
struct header_tally {
    int64_t names, names_over_values;
    int64_t others; /* that would be odd as names */
    struct sheet_cell value, name;
    int64_t name_column;
};

static void tally_cell(const struct sheet *sheet, const struct sheet_cell *cell,
                       const struct sheet_cell *below, int64_t column, struct header_tally *tally)
{
    struct table_entry entry;
    enum entry_kind under = top_read_entry(sheet, below, &entry);
    if (top_read_entry(sheet, cell, &entry) == ENTRY_EMPTY) {
        tally->others += column > 0 && under != ENTRY_EMPTY;
        return;
    }
    /* Quotes that no separator calls for, and that the values lack, mark a name. */
    bool is_marked = cell->quoted && !below->quoted && under < ENTRY_EMPTY &&
                     !memchr(cell->start, sheet->separator, (size_t)(cell->end - cell->start));
    if (is_marked || (entry.kind == ENTRY_TEXT && entry_is_name(cell, sheet->point))) {
        tally->names_over_values += under != ENTRY_TEXT;
        if (tally->names++ == 0) {
            tally->name = *cell;
            tally->name_column = column;
        }
        return;
    }
    tally->others += !entry_is_doubtful(cell, sheet->point);
    if (!tally->value.start &&
        (entry_is_numeral(&entry) || (entry.kind == ENTRY_BOOL && under == ENTRY_BOOL)))
        tally->value = *cell;
}

static enum verdict judge(struct top *top, int index, struct error *err)
{
    const struct table_row *row = &top->rows[index], *below = top_row_after(top, index);
    if (top->options->header != HEADER_GUESS)
        return top->options->header == HEADER_YES ? VERDICT_NAMES : VERDICT_VALUES;
    if (top_omits_index(top, index))
        return VERDICT_NAMES;
    if (row->names == 0 && !memchr(row->start, '"', (size_t)(row->end - row->start)))
        return judge_labels(top, row, below, err);
    struct header_tally tally = {0};
    const char *at = row->start, *under = below ? below->start : NULL;
    for (int64_t i = 0; i < row->reach; i++) {
        struct sheet_cell cell, lower = {.start = at, .end = at};
        at = sheet_read_cell(top->sheet, at, &cell);
        if (below && i < below->cells)
            under = sheet_read_cell(top->sheet, under, &lower);
        tally_cell(top->sheet, &cell, &lower, i, &tally);
    }
    if (tally.names == 0)
        return judge_labels(top, row, below, err);
    tally.others += below && below->reach > row->reach && row->cells > row->reach;
    if (!tally.value.start && (tally.names_over_values > 0 || tally.others == 0))
        return VERDICT_NAMES;
    sheet_error(err, top->sheet, tally.name.start, tally.name_column,
                "the first row has the text '%s', but the rest of it could be values",
                sheet_excerpt(tally.name.start, tally.name.end).text);
    error_hint(err,
               "add --header if the row holds names, or --skip %" PRId64
               " if it is a title; a table with text among its values needs a row of names",
               sheet_line(top->sheet, row->start));
    return VERDICT_FAILED;
}

/* np.savetxt writes its header as a comment. Returns its text, if it can name a row of numbers. */
static const char *find_commented_names(const struct top *top, const struct table_row *row)
{
    const struct sheet *sheet = top->sheet;
    const char *line = NULL;
    for (const char *at = sheet->top; at < row->start; at = sheet_next_line(at))
        line = at;
    if (!line || *line != '#' || row->values < row->used || first_label(sheet, row, 0) == 0)
        return NULL;
    struct table_row names = row_read(sheet, line + 1);
    bool is_phrase = row->reach == 1 &&
                     memchr(names.first.start, ' ', (size_t)(names.first.end - names.first.start));
    return names.names == row->reach && names.reach == row->reach && !is_phrase ? line + 1 : NULL;
}

static bool is_bracketed(const struct sheet_cell *cell)
{
    return (*cell->start == '(' && cell->end[-1] == ')') ||
           (*cell->start == '[' && cell->end[-1] == ']');
}

/* Whether a row has words above the numbers of the next, and nothing that a row of data would. A
 * word above another is a column of text. Since "timeout" is a word too, one of them must be known
 * as a unit, unless `any_word` will do. */
static bool holds_units(const struct sheet *sheet, const struct table_row *row,
                        const struct table_row *below, bool any_word)
{
    const char *at = row->start, *under = below->start;
    bool has_unit = false;
    for (int64_t i = 0; i < row->reach; i++) {
        struct sheet_cell cell, lower = {.start = at, .end = at};
        struct table_entry entry;
        at = sheet_read_cell(sheet, at, &cell);
        if (i < below->cells)
            under = sheet_read_cell(sheet, under, &lower);
        top_read_entry(sheet, &cell, &entry);
        if (entry.is_absent)
            continue;
        if (entry.kind != ENTRY_TEXT || !entry_may_be_unit(&cell, sheet->point) ||
            (entry_is_name(&lower, sheet->point) && !is_bracketed(&cell)))
            return false;
        has_unit |= (units_know(&cell) || is_bracketed(&cell) ||
                     (any_word && entry_is_name(&cell, sheet->point))) &&
                    top_read_entry(sheet, &lower, &entry) < ENTRY_EMPTY;
    }
    return has_unit && row->reach <= below->cells;
}

/* Moves the body past a row of units. In one column those look like a name under a title. */
static bool skip_units(struct top *top, int index, struct header *header, struct error *err)
{
    const struct table_row *row = &top->rows[index], *units = top_row_after(top, index);
    const struct table_row *below = units ? top_row_after(top, index + 1) : NULL;
    bool any_word = top->options->header == HEADER_YES || row->reach == 1;
    if (!below || header->omits_index || !holds_units(top->sheet, units, below, any_word))
        return true;
    header->units = header->body;
    header->body = units->end;
    if (row->reach > 1 || is_bracketed(&units->first) || top->options->header == HEADER_YES)
        return true;
    sheet_error(err, top->sheet, row->start, 0,
                "'%s' could be a title above the name '%s', or a name above that unit",
                sheet_excerpt(row->first.start, row->first.end).text,
                sheet_excerpt(units->first.start, units->first.end).text);
    return error_hint(err, "add --skip %" PRId64 " if it is a title, or --header if it is the name",
                      sheet_line(top->sheet, row->start));
}

/* Whether any name has a blank beside it. */
static bool is_padded(const struct sheet *sheet, const struct table_row *row)
{
    const char *at = row->start;
    for (struct sheet_cell cell = {0}; !cell.last;) {
        const char *start = at;
        at = sheet_read_cell(sheet, at, &cell);
        const char *end = cell.end + cell.quoted;
        if (cell.start - cell.quoted > start || sheet_skip_blanks(sheet->separator, end) > end)
            return true;
    }
    return false;
}

bool header_find(struct sheet *sheet, const struct table_options *options, bool is_named,
                 struct header *header, struct error *err)
{
    struct top top = {.sheet = sheet, .options = options, .is_named = is_named};
    top_read(&top, sheet->top);
    if (top.count == 0)
        return error_set(err, "%s: the input is empty, or holds only blanks and comments%s",
                         sheet->name,
                         options->skipped_lines > 0 ? " after the lines of --skip" : "");
    int titles = top_find_titled_header(&top), doubtful = titles ? 0 : top_find_titled_values(&top);
    int index = titles + doubtful;
    enum verdict verdict = judge(&top, index, err);
    if (verdict == VERDICT_FAILED ||
        (doubtful && !top_check_title(&top, index, verdict == VERDICT_NAMES, err)))
        return false;
    const struct table_row *row = &top.rows[index];
    /* With nothing above the values, an empty row before them is one of theirs. */
    *header = (struct header){
        .body = index == 0 ? sheet->top : row->start, .width = row->reach, .span = row->cells};
    /* A first row of "" alone is the NaN of one column. */
    header->width += row->reach == 0;
    if (verdict == VERDICT_VALUES)
        return true;
    if (options->header == HEADER_YES && (header->names = find_commented_names(&top, row))) {
        header->body = row->start;
        return true;
    }
    header->names = row->start;
    header->body = row->end;
    sheet->keeps_blanks = sheet->separator != SHEET_SPACES && !is_padded(sheet, row);
    header->omits_index = top_omits_index(&top, index);
    header->has_index = header->omits_index || (row_opens_empty(row) && row->reach > 1);
    header->width += header->omits_index;
    header->span += header->omits_index;
    return skip_units(&top, index, header, err);
}
