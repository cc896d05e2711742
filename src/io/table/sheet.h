/* A table as text: its rows and cells, and messages that point into it. */
#ifndef TENSQ_IO_TABLE_SHEET_H
#define TENSQ_IO_TABLE_SHEET_H

#include <stdint.h>

#include "base/error.h"

enum {
    SHEET_SPACES = ' ', /* as a separator: any run of spaces and tabs */
    SHEET_EXCERPT_SIZE = 48
};

/* The last byte is a line end, so a scanner within a line need not check for `end`. */
struct sheet {
    const char *name, *start, *end;
    const char *top; /* the first line that is not skipped unread */
    char separator;
    char point;            /* the decimal mark */
    bool is_column;        /* its rows hold no separator, so that "" is a value and no blank row */
    bool keeps_blanks;     /* those around a bare cell of text are part of it */
    bool keeps_empty_rows; /* a row of separators alone is a row, and not a blank one */

    int64_t lines_before; /* of the text that it is a part of */

    /* The last place that a message named, and the lines before it. */
    const char *counted;
    int64_t lines;
};

struct sheet_cell {
    const char *start, *end; /* within the quotes, or else without the blanks around it */
    bool quoted;
    bool unclosed; /* it opens a quote that has no proper end, and is the rest of its line */
    bool last;     /* of its row */
};

/* A cell's text, cut short if it is long. */
struct sheet_excerpt {
    char text[SHEET_EXCERPT_SIZE];
};

static inline bool sheet_ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static inline const char *sheet_skip_blanks(char separator, const char *at)
{
    while (*at == ' ' || (*at == '\t' && separator != '\t'))
        at++;
    return at;
}

/* Whether a line that begins with this is sure to be neither a blank row nor a comment. */
static inline bool sheet_opens_row(char separator, char c)
{
    return (signed char)c >= '-' && c != ';' && c != separator;
}

/* The start of the line after the one that `at` is in, whatever quotes say. */
const char *sheet_next_line(const char *at);

/* From the start of a line, past blank rows and comments, to a row; or to `limit` or beyond. */
const char *sheet_find_row(const struct sheet *sheet, const char *at, const char *limit);

/* The first row of separators alone among the lines that sheet_find_row has passed, or NULL. */
const char *sheet_find_empty_row(const struct sheet *sheet, const char *at, const char *end);

/* From the start of a row to the start of the line after it. */
const char *sheet_skip_row(const struct sheet *sheet, const char *at);

/* Returns the start of the next cell, or after the last of a row, of the next line. */
const char *sheet_read_cell(const struct sheet *sheet, const char *at, struct sheet_cell *cell);

/* The quote that closes the one at `at`, or NULL. */
const char *sheet_find_closing_quote(const struct sheet *sheet, const char *at);

/* Whether the text at `at` is what a spreadsheet shows for a failed formula, such as #DIV/0!,
 * in any language. */
bool sheet_is_formula_error(const char *at);

/* Whether a cell is '#' and a word in capitals, as the errors without a mark of their own are. */
bool sheet_may_be_formula_error(const struct sheet_cell *cell);

/* The number of the line that `at` is in, from 1. */
int64_t sheet_line(struct sheet *sheet, const char *at);

struct sheet_excerpt sheet_excerpt(const char *start, const char *end);

/* Sets a message that begins with the name of the text, the line of `at`, and the column, which
 * is given from 0. Messages in the order of the text take linear time together. */
void sheet_write_error(struct error *err, struct sheet *sheet, const char *at, int64_t column,
                       const char *format, ...) __attribute__((format(printf, 5, 6)));
#define sheet_error(...) (sheet_write_error(__VA_ARGS__), error_failure())

#endif
