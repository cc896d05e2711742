/* A table as text. */
#include "io/table/sheet.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/sizes.h"
#include "base/utf8.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

static const char *skip_line_end(const char *at)
{
    return at + 1 + (at[0] == '\r' && at[1] == '\n');
}

const char *sheet_next_line(const char *at)
{
    while (!sheet_ends_line(*(at += strcspn(at, "\r\n"))))
        at++;
    return skip_line_end(at);
}

bool sheet_is_formula_error(const char *at)
{
    /* Those that end without '!' or '?', in English, German, and the Romance languages. */
    static const char *const unmarked[] = {"N/A", "NV", "N/D"};
    if (*at++ != '#')
        return false;
    size_t length = strspn(at, CAPITALS "/0\xc2\xa1\xbf");
    bool is_known = length > 0 && (at[length] == '!' || at[length] == '?');
    length += is_known;
    for (size_t i = 0; i < COUNT_OF(unmarked); i++)
        is_known |= length == strlen(unmarked[i]) && memcmp(at, unmarked[i], length) == 0;
    return is_known && strchr(",;\t \"\r\n", at[length]);
}

static bool opens_comment(const char *at)
{
    return *at == '#' && !sheet_is_formula_error(at);
}

static const char *skip_empty_cells(const struct sheet *sheet, const char *at)
{
    for (;;) {
        if (*at == ' ' || *at == '\t' || *at == ',' || *at == ';')
            at++;
        else if (at[0] == '"' && at[1] == '"' && at[2] != '"' && !sheet->is_column)
            at += strlen("\"\"");
        else
            return at;
    }
}

const char *sheet_find_row(const struct sheet *sheet, const char *at, const char *limit)
{
    while (at < limit) {
        const char *filled = skip_empty_cells(sheet, at);
        if (sheet_ends_line(*filled))
            at = skip_line_end(filled);
        else if (opens_comment(sheet_skip_blanks(sheet->separator, at)))
            at = sheet_next_line(at);
        else
            break;
    }
    return at;
}

const char *sheet_find_closing_quote(const struct sheet *sheet, const char *at)
{
    for (at++; (at = memchr(at, '"', (size_t)(sheet->end - at))) && at[1] == '"';)
        at += strlen("\"\"");
    return at;
}

static bool ends_cell(char separator, char c)
{
    return c == separator || sheet_ends_line(c) || (separator == SHEET_SPACES && c == '\t');
}

/* A comment may follow a number, as np.loadtxt allows. In text, '#' is a character like others. */
static const char *find_cell_end(char separator, const char *start, const char *at)
{
    for (; !ends_cell(separator, *at); at++) {
        if (*at != '#' || at == start || (at[-1] != ' ' && at[-1] != '\t'))
            continue;
        if (sheet_skip_blanks(separator, start + strspn(start, "0123456789+-.eE")) == at)
            break;
        start = at;
    }
    return at;
}

static const char *read_bare(char separator, const char *from, struct sheet_cell *cell)
{
    const char *at = cell->end = find_cell_end(separator, cell->start, from);
    while (cell->end > cell->start && (cell->end[-1] == ' ' || cell->end[-1] == '\t'))
        cell->end--;
    return at;
}

static const char *read_quoted(const struct sheet *sheet, struct sheet_cell *cell)
{
    char separator = sheet->separator;
    const char *open = cell->start, *close = sheet_find_closing_quote(sheet, open);
    const char *after = close ? sheet_skip_blanks(separator, close + 1) : NULL;
    if (close && (ends_cell(separator, close[1]) || ends_cell(separator, *after))) {
        *cell = (struct sheet_cell){open + 1, close, .quoted = true};
        return after;
    }
    /* With text after them, the quotes are part of the text, and may not swallow other rows. */
    if (close && !memchr(open, '\n', (size_t)(close - open)) &&
        !memchr(open, '\r', (size_t)(close - open)))
        return read_bare(separator, close, cell);
    cell->unclosed = true;
    while (!sheet_ends_line(*cell->end))
        cell->end++;
    return cell->end;
}

const char *sheet_read_cell(const struct sheet *sheet, const char *at, struct sheet_cell *cell)
{
    char separator = sheet->separator;
    at = sheet_skip_blanks(separator, at);
    *cell = (struct sheet_cell){.start = at, .end = at};
    at = *at == '"' ? read_quoted(sheet, cell) : read_bare(separator, at, cell);
    if (separator == SHEET_SPACES) {
        at = sheet_skip_blanks(separator, at);
        if (!sheet_ends_line(*at) && !opens_comment(at))
            return at;
    } else if (*at == separator) {
        return at + 1;
    }
    cell->last = true;
    return sheet_ends_line(*at) ? skip_line_end(at) : sheet_next_line(at);
}

/* Only a quote can hide a line end, so the cells after the last one need not be read. */
const char *sheet_skip_row(const struct sheet *sheet, const char *at)
{
    for (struct sheet_cell cell = {0}; !cell.last;) {
        const char *stop = at + strcspn(at, "\r\n\"");
        if (sheet_ends_line(*stop))
            return skip_line_end(stop);
        while (at <= stop && !cell.last)
            at = sheet_read_cell(sheet, at, &cell);
    }
    return at;
}

struct sheet_excerpt sheet_excerpt(const char *start, const char *end)
{
    struct sheet_excerpt excerpt;
    utf8_excerpt(excerpt.text, sizeof excerpt.text, start, end);
    return excerpt;
}

static void count_lines_to(struct sheet *sheet, const char *at)
{
    if (!sheet->counted || at < sheet->counted) {
        sheet->counted = sheet->start;
        sheet->lines = 0;
    }
    int64_t lines = 0;
    for (const char *each = sheet->counted; each < at; each++)
        lines += *each == '\n' || (*each == '\r' && each[1] != '\n');
    sheet->lines += lines;
    sheet->counted = at;
}

void sheet_write_error(struct error *err, struct sheet *sheet, const char *at, int64_t column,
                       const char *format, ...)
{
    char problem[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    count_lines_to(sheet, at);
    error_set(err, "%s: line %" PRId64 ", column %" PRId64 ": %s", sheet->name, sheet->lines + 1,
              column + 1, problem);
}
