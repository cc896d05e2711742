/* The first rows of a table. One is dropped as a title only if it cannot belong to the table. */
#include "io/table/top.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>

enum entry_kind top_read_entry(const struct sheet *sheet, const struct sheet_cell *cell,
                               struct table_entry *entry)
{
    entry_read(cell, sheet->point, entry);
    if (entry->kind == ENTRY_TEXT && sheet->separator == ';')
        entry_read(cell, ',', entry);
    return entry->kind;
}

struct table_row row_read(const struct sheet *sheet, const char *at)
{
    struct table_row row = {.start = at};
    for (struct sheet_cell cell = {0}; !cell.last; row.cells++) {
        struct table_entry entry;
        at = sheet_read_cell(sheet, at, &cell);
        top_read_entry(sheet, &cell, &entry);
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

static bool may_be_title(const struct table_row *row)
{
    return row->opens_with_name || row->values <= row->names;
}

void top_read(struct top *top, const char *at)
{
    const struct sheet *sheet = top->sheet;
    while (top->count < TOP_ROWS && (top->count < 2 || may_be_title(&top->rows[top->count - 2]))) {
        const char *start = sheet_find_row(sheet, at, sheet->end);
        if (start >= sheet->end)
            break;
        struct table_row *row = &top->rows[top->count++];
        *row = row_read(sheet, start);
        row->is_set_off = start != at;
        at = row->end;
    }
}

const struct table_row *top_row_after(const struct top *top, int index)
{
    return index + 1 < top->count ? &top->rows[index + 1] : NULL;
}

bool row_opens_empty(const struct table_row *row)
{
    return row->first.start == row->first.end;
}

int64_t row_breadth(const struct table_row *row)
{
    return row->used + (row_opens_empty(row) && row->used == row->reach - 1);
}

static bool opens_with(const struct table_row *row, const char *text)
{
    return row->first.end == row->first.start + strlen(text) &&
           memcmp(row->first.start, text, strlen(text)) == 0;
}

/* Whether a row under one cell could be a number with a decimal comma. */
static bool may_be_one_number(const struct top *top, const struct table_row *row)
{
    return top->sheet->separator == ',' && !top->options->separator && row[-1].cells == 1 &&
           row->cells == 2 && row->numerals == 2 &&
           !memchr(row->start, '.', (size_t)(row->end - row->start));
}

/* As in 1,234: a comma between a digit and exactly three. */
static bool has_grouped_digits(const struct table_row *row)
{
    for (const char *at = row->start + 1; at < row->end; at++)
        if (*at == ',' && isdigit((unsigned char)at[-1]) && strspn(at + 1, "0123456789") == 3)
            return true;
    return false;
}

/* False at the end of the sheet. */
static bool read_next_row(const struct sheet *sheet, struct table_row *row)
{
    const char *next = sheet_find_row(sheet, row->end, sheet->end);
    if (next < sheet->end)
        *row = row_read(sheet, next);
    return next < sheet->end;
}

/* Whether the extra cell of every row from `row` on could come from a thousands separator. */
static bool may_hold_thousands(const struct top *top, struct table_row row)
{
    const struct sheet *sheet = top->sheet;
    if (sheet->separator != ',' || top->options->header == HEADER_YES)
        return false;
    while (has_grouped_digits(&row))
        if (!read_next_row(sheet, &row))
            return true;
    return false;
}

/* Whether the rows from `row` on begin with 1, 2 and so on, as far as the top would reach. */
static bool counts_rows(const struct sheet *sheet, struct table_row row)
{
    for (int number = 1; number <= TOP_ROWS; number++) {
        char text[sizeof "-2147483648"];
        snprintf(text, sizeof text, "%d", number);
        if (!opens_with(&row, text))
            return false;
        if (!read_next_row(sheet, &row))
            break;
    }
    return true;
}

bool top_omits_index(const struct top *top, int index)
{
    const struct table_row *row = &top->rows[index], *below = top_row_after(top, index);
    bool spaces = top->sheet->separator == SHEET_SPACES;
    if (!below || below->cells != row->cells + 1 || row->has_bare_value)
        return false;
    if (row->first.quoted && below->first.quoted)
        return below->has_bare_value;
    if (spaces && *row->start == ' ' && strncmp(below->start, "0 ", strlen("0 ")) == 0)
        return true;
    if (row->names == 0 || row->used < row->cells || below->reach < below->cells ||
        below->values == 0 || below->is_set_off || top->options->header == HEADER_NO ||
        may_hold_thousands(top, *below))
        return false;
    if (top_read_entry(top->sheet, &below->first, &(struct table_entry){0}) == ENTRY_TEXT)
        return true;
    /* Above numbers, some words may as well be a title. */
    return top->options->header == HEADER_YES
               ? !may_be_one_number(top, below)
               : !spaces && row->cells > 1 && counts_rows(top->sheet, *below);
}

static bool fits(const struct table_row *row, const struct table_row *below)
{
    return below->cells >= row->reach && below->reach <= row->cells;
}

/* Whether the rows before number `index` differ enough from it to be no part of its table. */
static bool follows_titles(const struct top *top, int index)
{
    const struct table_row *row = &top->rows[index], *below = top_row_after(top, index);
    bool is_set_off = false;
    for (int i = index; i-- > 0;) {
        const struct table_row *title = &top->rows[i];
        is_set_off |= title[1].is_set_off;
        if (!may_be_title(title) || (!below && (title->values > 0 || !is_set_off)))
            return false;
        if (row_breadth(title) < row_breadth(row))
            continue;
        bool is_wider = title->reach > row->cells;
        if (!below || below->values == 0 ||
            (is_wider ? !is_set_off && top->sheet->separator != SHEET_SPACES
                      : !is_set_off || (title->values > 0 && i > 0)))
            return false;
    }
    return true;
}

int top_find_titled_header(const struct top *top)
{
    for (int i = top->count; i-- > 1;) {
        const struct table_row *row = &top->rows[i], *below = top_row_after(top, i);
        bool heads =
            below ? top_omits_index(top, i) || (fits(row, below) && row_breadth(row) >= below->used)
                  : top->count < TOP_ROWS;
        if (row->names > 0 && row->numerals == 0 && heads && follows_titles(top, i))
            return i;
    }
    return 0;
}

int top_find_titled_values(const struct top *top)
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
    const struct table_row *row = &top->rows[index];
    for (const struct table_row *title = top->rows; title < row; title++)
        if ((fits(title, row) || (title + 1 == row && top_omits_index(top, index - 1))) &&
            (spaces || title->reach >= row->reach || title->cells < row->cells ||
             top->options->header == HEADER_YES))
            return 0;
    return spaces || row->reach > 1 ? index : 0;
}

static bool refuse_title(struct top *top, const struct table_row *row, bool may_be_one,
                         struct error *err)
{
    const struct table_row *title = row - 1;
    const char *end = title->start + strcspn(title->start, "\r\n");
    sheet_error(err, top->sheet, title->start, 0,
                "'%s' could be a title, or a header that does not fit the %" PRId64
                " columns below it",
                sheet_excerpt(title->start, end).text, row->reach);
    return error_hint(err, "add --skip %" PRId64 " if it is a title%s",
                      sheet_line(top->sheet, title->start),
                      may_be_one ? ", or --decimal , if it names one column with decimal commas"
                      : title->cells + 1 == row->cells
                          ? ", or --header if the first column is an index without a name"
                          : "");
}

bool top_check_title(struct top *top, int index, bool has_names, struct error *err)
{
    const struct table_row *row = &top->rows[index];
    bool may_be_one = may_be_one_number(top, row);
    bool is_clear = row->is_set_off || (has_names && top->sheet->separator != SHEET_SPACES);
    return top->options->header == HEADER_NO || (is_clear && !may_be_one) ||
           refuse_title(top, row, may_be_one, err);
}
