/* The top of a table. A row is dropped as a title, or taken for names, only if it cannot be a row
 * of values: where it can, the user is asked. */
#include "io/table/header.h"

#include <inttypes.h>

#include "io/table/entry.h"

enum {
    TOP_ROWS = 100,     /* the header is among these */
    CELLS_BELOW = 1024, /* that are examined for floats under a row of labels */
    YEAR_FIRST = 1800,
    YEAR_LAST = 2200
};

struct row {
    const char *start, *end;
    struct sheet_cell first;
    int64_t cells, used; /* all, and those that are not empty */
    int64_t reach;       /* up to the last that is not empty */
    int64_t names, values, numerals;
    bool opens_with_name, has_bare_value;
    bool is_set_off; /* a blank row or a comment comes before it */
};

struct top {
    struct sheet *sheet;
    enum header_choice choice;
    bool is_named;
    int count;
    struct row rows[TOP_ROWS];
};

enum verdict { VERDICT_VALUES, VERDICT_NAMES, VERDICT_FAILED };

/* The decimal mark is not known until the values are found. */
static enum entry_kind read_either_mark(const struct sheet *sheet, const struct sheet_cell *cell,
                                        struct entry *entry)
{
    entry_read(cell, sheet->point, entry);
    if (entry->kind == ENTRY_TEXT && sheet->separator == ';')
        entry_read(cell, ',', entry);
    return entry->kind;
}

static struct row read_row(const struct sheet *sheet, const char *at)
{
    struct row row = {.start = at};
    for (struct sheet_cell cell = {0}; !cell.last; row.cells++) {
        struct entry entry;
        at = sheet_read_cell(sheet, at, &cell);
        read_either_mark(sheet, &cell, &entry);
        bool is_name = entry.kind == ENTRY_TEXT && entry_is_name(&cell, sheet->point);
        if (row.cells == 0) {
            row.first = cell;
            row.opens_with_name = is_name;
        }
        row.used += entry.kind != ENTRY_EMPTY;
        row.reach = entry.kind != ENTRY_EMPTY ? row.cells + 1 : row.reach;
        row.names += is_name;
        row.values += entry.kind < ENTRY_EMPTY;
        row.numerals += entry_is_numeral(&entry);
        row.has_bare_value |= entry.kind < ENTRY_EMPTY && !cell.quoted;
    }
    row.end = at;
    return row;
}

static bool may_be_title(const struct row *row)
{
    return row->opens_with_name || row->values <= row->names;
}

/* Stops one row after the first that is no title. */
static void read_top(struct top *top, const char *at)
{
    const struct sheet *sheet = top->sheet;
    while (top->count < TOP_ROWS && (top->count < 2 || may_be_title(&top->rows[top->count - 2]))) {
        const char *start = sheet_find_row(sheet, at, sheet->end);
        if (start >= sheet->end)
            break;
        struct row *row = &top->rows[top->count++];
        *row = read_row(sheet, start);
        row->is_set_off = start != at;
        at = row->end;
    }
}

static const struct row *row_after(const struct top *top, int index)
{
    return index + 1 < top->count ? &top->rows[index + 1] : NULL;
}

static bool opens_empty(const struct row *row)
{
    return row->first.start == row->first.end;
}

/* The empty name of an index counts as one. */
static int64_t breadth(const struct row *row)
{
    return row->used + (opens_empty(row) && row->used == row->reach - 1);
}

/* R's write.table has no name for its quoted row names, nor pandas, between spaces, for 0, 1... */
static bool omits_index(const struct sheet *sheet, const struct row *row, const struct row *below)
{
    if (!below || below->cells != row->cells + 1 || row->has_bare_value)
        return false;
    if (row->first.quoted && below->first.quoted)
        return below->has_bare_value;
    return sheet->separator == SHEET_SPACES && *row->start == ' ' &&
           strncmp(below->start, "0 ", strlen("0 ")) == 0;
}

static bool fits(const struct sheet *sheet, const struct row *row, const struct row *below)
{
    return (below->cells >= row->reach && below->reach <= row->cells) ||
           omits_index(sheet, row, below);
}

/* Whether the rows before number `index` differ enough from it to be no part of its table. */
static bool follows_titles(const struct top *top, int index)
{
    const struct row *row = &top->rows[index], *below = row_after(top, index);
    bool is_set_off = false;
    for (int i = index; i-- > 0;) {
        const struct row *title = &top->rows[i];
        is_set_off |= title[1].is_set_off;
        if (!may_be_title(title) || (!below && title->values > 0))
            return false;
        if (breadth(title) < breadth(row))
            continue;
        bool is_wider = title->reach > row->cells;
        if (!below || below->values == 0 ||
            (is_wider ? !is_set_off && top->sheet->separator != SHEET_SPACES
                      : !is_set_off || (title->values > 0 && i > 0)))
            return false;
    }
    return true;
}

/* The number of the last row of names that has only titles above it, or 0. */
static int find_titled_header(const struct top *top)
{
    for (int i = top->count; i-- > 1;) {
        const struct row *row = &top->rows[i], *below = row_after(top, i);
        bool heads = below ? omits_index(top->sheet, row, below) ||
                                 (fits(top->sheet, row, below) && breadth(row) >= below->used)
                           : top->count < TOP_ROWS;
        if (row->names > 0 && row->numerals == 0 && heads && follows_titles(top, i))
            return i;
    }
    return 0;
}

/* The number of the first row with numerals, if the text above it is no header for it; or 0. */
static int find_titled_values(const struct top *top)
{
    bool spaces = top->sheet->separator == SHEET_SPACES;
    int index = 0;
    while (index < top->count && top->rows[index].names > 0 &&
           (spaces
                ? top->rows[index].opens_with_name && (index == 0 || top->rows[index].numerals == 0)
                : top->rows[index].used == 1))
        index++;
    if (index == 0 || index == top->count || top->rows[index].numerals == 0)
        return 0;
    const struct row *row = &top->rows[index];
    for (const struct row *title = top->rows; title < row; title++)
        if (fits(top->sheet, title, row) &&
            (spaces || title->reach >= row->reach || title->cells < row->cells ||
             top->choice == HEADER_YES))
            return 0;
    return spaces || row->reach > 1 ? index : 0;
}

static enum verdict ask(struct top *top, const struct row *row, const char *what, struct error *err)
{
    const char *end = row->start + strcspn(row->start, "\r\n");
    sheet_error(err, top->sheet, row->start, 0, "the first row, '%s', could be %s",
                sheet_excerpt(row->start, end).text, what);
    error_hint(err, "add --header if the row holds names, or --no-header if it holds values");
    return VERDICT_FAILED;
}

/* The first of the consecutive integers that a row holds after `skipped` cells, or -1. */
static int64_t first_label(const struct sheet *sheet, const struct row *row, int64_t skipped)
{
    const char *at = row->start;
    int64_t first = -1, label;
    for (int64_t i = 0; i < row->reach; i++) {
        struct sheet_cell cell;
        struct entry entry;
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
        kinds |= 1U << read_either_mark(sheet, &cell, &(struct entry){0});
    }
    return kinds;
}

/* For a row with no name in it. pandas calls columns 0, 1, 2 unless it is told otherwise, and
 * writes an empty name above its index. */
static enum verdict judge_labels(struct top *top, const struct row *row, const struct row *below,
                                 struct error *err)
{
    if (!below)
        return VERDICT_VALUES;
    const struct sheet *sheet = top->sheet;
    bool has_corner = opens_empty(row) && row->reach > 1 && breadth(row) == row->reach;
    int64_t first = first_label(sheet, row, has_corner);
    unsigned kinds = kinds_from(sheet, row->end);
    bool over_floats = kinds & (1U << ENTRY_REAL | 1U << ENTRY_COMPLEX | 1U << ENTRY_BOOL);
    bool are_labels = first == 0 || (first >= YEAR_FIRST && first <= YEAR_LAST && row->used > 1);
    if (has_corner && !opens_empty(below)) {
        bool counts_rows = below->first.end == below->first.start + 1 && *below->first.start == '0';
        if (read_either_mark(sheet, &below->first, &(struct entry){0}) == ENTRY_TEXT)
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
struct tally {
    int64_t names, names_over_values;
    int64_t others; /* that would be odd as names */
    struct sheet_cell value, name;
    int64_t name_column;
};

static void tally_cell(const struct sheet *sheet, const struct sheet_cell *cell,
                       const struct sheet_cell *below, int64_t column, struct tally *tally)
{
    struct entry entry;
    enum entry_kind under = read_either_mark(sheet, below, &entry);
    if (read_either_mark(sheet, cell, &entry) == ENTRY_EMPTY) {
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
    tally->others++;
    if (!tally->value.start &&
        (entry_is_numeral(&entry) || (entry.kind == ENTRY_BOOL && under == ENTRY_BOOL)))
        tally->value = *cell;
}

static enum verdict judge(struct top *top, int index, struct error *err)
{
    const struct row *row = &top->rows[index], *below = row_after(top, index);
    if (top->choice != HEADER_GUESS)
        return top->choice == HEADER_YES ? VERDICT_NAMES : VERDICT_VALUES;
    if (omits_index(top->sheet, row, below))
        return VERDICT_NAMES;
    struct tally tally = {0};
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
    error_hint(err, "add --header if the row holds names; a table with text among its values "
                    "needs a row of names, and a title needs '#' before it");
    return VERDICT_FAILED;
}

static bool refuse_title(struct top *top, const struct row *row, bool may_be_one, struct error *err)
{
    const struct row *title = row - 1;
    const char *end = title->start + strcspn(title->start, "\r\n");
    sheet_error(err, top->sheet, title->start, 0,
                "'%s' could be a title, or a header that does not fit the %" PRId64
                " columns below it",
                sheet_excerpt(title->start, end).text, row->reach);
    return error_hint(err, "add --no-header if it is a title, or give each column one name%s",
                      may_be_one ? "; for one column with decimal commas, put a line sep=; first"
                                 : "");
}

/* Text directly above values may be a header with too few names, so it needs more proof. */
static bool check_title(struct top *top, int index, enum verdict verdict, struct error *err)
{
    const struct row *row = &top->rows[index];
    bool may_be_one = top->sheet->separator == ',' && row[-1].cells == 1 && row->cells == 2 &&
                      row->numerals == 2 &&
                      !memchr(row->start, '.', (size_t)(row->end - row->start));
    bool is_clear =
        row->is_set_off || (verdict == VERDICT_NAMES && top->sheet->separator != SHEET_SPACES);
    return top->choice == HEADER_NO || (is_clear && !may_be_one) ||
           refuse_title(top, row, may_be_one, err);
}

/* np.savetxt writes its header as a comment. Returns its text, if it can name a row of numbers. */
static const char *find_commented_names(const struct top *top, const struct row *row)
{
    const struct sheet *sheet = top->sheet;
    const char *line = NULL;
    for (const char *at = sheet->start; at < row->start; at = sheet_next_line(at))
        line = at;
    if (!line || *line != '#' || row->values < row->used || first_label(sheet, row, 0) == 0)
        return NULL;
    struct row names = read_row(sheet, line + 1);
    bool is_phrase = row->reach == 1 &&
                     memchr(names.first.start, ' ', (size_t)(names.first.end - names.first.start));
    return names.names == row->reach && names.reach == row->reach && !is_phrase ? line + 1 : NULL;
}

bool header_find(struct sheet *sheet, const char *at, enum header_choice choice, bool is_named,
                 struct header *header, struct error *err)
{
    struct top top = {.sheet = sheet, .choice = choice, .is_named = is_named};
    read_top(&top, at);
    if (top.count == 0)
        return error_set(err, "%s: the input is empty, or holds only blanks and comments",
                         sheet->name);
    int titles = find_titled_header(&top), doubtful = titles ? 0 : find_titled_values(&top);
    int index = titles + doubtful;
    enum verdict verdict = judge(&top, index, err);
    if (verdict == VERDICT_FAILED || (doubtful && !check_title(&top, index, verdict, err)))
        return false;
    const struct row *row = &top.rows[index];
    *header = (struct header){.body = row->start, .width = row->reach, .span = row->cells};
    /* A first row of "" alone is the NaN of one column. */
    header->width += row->reach == 0;
    if (verdict == VERDICT_VALUES ||
        (choice == HEADER_YES && (header->names = find_commented_names(&top, row))))
        return true;
    header->names = row->start;
    header->body = row->end;
    header->omits_index = omits_index(sheet, row, row_after(&top, index));
    header->has_index = header->omits_index || (opens_empty(row) && row->reach > 1);
    header->width += header->omits_index;
    header->span += header->omits_index;
    return true;
}
