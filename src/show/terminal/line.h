/* One line of a table, built up from the left and cut at the terminal's edge. */
#ifndef TENSQ_SHOW_TERMINAL_LINE_H
#define TENSQ_SHOW_TERMINAL_LINE_H

#include "io/output.h"

/* `columns` is at most LINE_COLUMNS_MAX. A character takes up to 4 bytes. */
enum { LINE_COLUMNS_MAX = 400, LINE_SIZE = 4 * LINE_COLUMNS_MAX + 1, LINE_GAP = 2 };

#define LINE_ELLIPSIS "..."
enum { LINE_ELLIPSIS_WIDTH = sizeof LINE_ELLIPSIS - 1 };

/* Set the first two and leave the rest zero. */
struct line {
    struct output *output;
    int columns;
    int width;
    size_t size;
    char text[LINE_SIZE];
};

/* The columns that line_add would give a text, if that is at most LINE_COLUMNS_MAX. */
int line_measure(const char *text);

/* Adds any bytes, with those that could drive a terminal escaped. If the text would take the line
 * past column `limit`, or its edge, it ends in an ellipsis there. */
void line_add_within(struct line *line, const char *text, int limit);
void line_add(struct line *line, const char *text);

/* Adds an index such as [ 7, 0], with each number in its width. */
void line_add_index(struct line *line, const int64_t index[], const int widths[], int count);

/* Adds spaces up to a column. */
void line_pad_to(struct line *line, int column);

/* Writes the line and starts the next. */
bool line_end(struct line *line, struct error *err);

/* Writes a line that stands for those left out. */
bool line_write_gap(struct line *line, int indent, struct error *err);

#endif
