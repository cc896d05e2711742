/* A table as text. */
#include "io/table/sheet.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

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

/* The letters of every script but Latin count as capitals. */
static const char *skip_capitals(const char *at)
{
    while ((unsigned char)*at > SCHAR_MAX || (*at && strchr(CAPITALS "/0._", *at)))
        at++;
    return at;
}

bool sheet_is_formula_error(const char *at)
{
    /* Those without '!', '?' or '/': "not available" in German, Turkish, Hungarian, Czech and
     * Slovak, and Excel's own for a value that is on its way. */
    static const char *const unmarked[] = {
        "NV", "YOK", "HIÁNYZIK", "NENÍ_K_DISPOZICI", "NEDOSTUPNÝ", "GETTING_DATA"};
    /* Data feeds put a reason after the first, and databases spell the others in any case. */
    static const char *const openings[] = {"#N/A", "#Div/0!", "#Num!", "#Name?", "#Type!"};
    if (*at != '#' || strchr("/0._", at[1]))
        return false;
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (strncasecmp(at, openings[i], strlen(openings[i])) == 0 &&
            !isalnum((unsigned char)at[strlen(openings[i])]))
            return true;
    at++;
    size_t length = (size_t)(skip_capitals(at) - at);
    length += length > 0 && at[length] == ' ' && strchr("!?", at[length + 1]); /* as in French */
    bool has_mark = length > 0 && (at[length] == '!' || at[length] == '?');
    bool is_known = has_mark || memchr(at, '/', length);
    for (size_t i = 0; i < COUNT_OF(unmarked); i++)
        is_known |= length == strlen(unmarked[i]) && memcmp(at, unmarked[i], length) == 0;
    /* A word after it makes it a comment, such as "#I/O of run 4". */
    const char *end = at + length + has_mark, *next = end + strspn(end, " ");
    return is_known && !isalnum((unsigned char)*end) &&
           (has_mark || !isalpha((unsigned char)*next));
}

bool sheet_may_be_formula_error(const struct sheet_cell *cell)
{
    const char *word = cell->start + strspn(cell->start, "#");
    return word > cell->start && cell->end - cell->start > (ptrdiff_t)strlen("#X") &&
           !strchr("0.", *word) &&
           (skip_capitals(word) == cell->end ||
            strncmp(word, "Error", (size_t)(cell->end - word)) == 0);
}

static bool opens_comment(const char *at)
{
    return *at == '#' && !sheet_is_formula_error(at);
}

static const char *skip_empty_cells(const struct sheet *sheet, const char *at)
{
    for (;;) {
        if (*at == ' ' || *at == '\t' || *at == ',' || *at == ';' || *at == sheet->separator)
            at++;
        else if (at[0] == '"' && at[1] == '"' && at[2] != '"' && !sheet->is_column)
            at += strlen("\"\"");
        else
            return at;
    }
}

/* Whether the empty cells up to a line's end are more than blanks. */
static bool has_separator(const struct sheet *sheet, const char *at, const char *end)
{
    return memchr(at, sheet->separator == SHEET_SPACES ? '"' : sheet->separator,
                  (size_t)(end - at));
}

const char *sheet_find_empty_row(const struct sheet *sheet, const char *at, const char *end)
{
    for (; at < end; at = sheet_next_line(at)) {
        const char *filled = skip_empty_cells(sheet, at);
        if (sheet_ends_line(*filled) && has_separator(sheet, at, filled))
            return at;
    }
    return NULL;
}

const char *sheet_find_row(const struct sheet *sheet, const char *at, const char *limit)
{
    while (at < limit) {
        const char *filled = skip_empty_cells(sheet, at);
        if (sheet_ends_line(*filled) &&
            !(sheet->keeps_empty_rows && has_separator(sheet, at, filled)))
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

int64_t sheet_line(struct sheet *sheet, const char *at)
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
    return sheet->lines_before + sheet->lines + 1;
}

void sheet_write_error(struct error *err, struct sheet *sheet, const char *at, int64_t column,
                       const char *format, ...)
{
    char problem[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    error_set(err, "%s: line %" PRId64 ", column %" PRId64 ": %s", sheet->name,
              sheet_line(sheet, at), column + 1, problem);
}
