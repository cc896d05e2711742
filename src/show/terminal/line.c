/* One line of a table. */
#include "show/terminal/line.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"
#include "show/terminal/glyph.h"

int line_measure(const char *text)
{
    int width = 0;
    while (*text && width <= LINE_COLUMNS_MAX)
        width += glyph_next(&text).width;
    return width;
}

/* Returns whether all of the text came before column `limit`. */
static bool add_glyphs(struct line *line, const char *text, int limit)
{
    while (*text) {
        struct glyph glyph = glyph_next(&text);
        if (line->width + glyph.width > limit)
            return false;
        line->size = (size_t)(stpcpy(line->text + line->size, glyph.text) - line->text);
        line->width += glyph.width;
    }
    return true;
}

void line_add_within(struct line *line, const char *text, int limit)
{
    limit = (int)size_min(limit, line->columns);
    bool fits = line->width + line_measure(text) <= limit;
    if (!add_glyphs(line, text, fits ? limit : limit - LINE_ELLIPSIS_WIDTH))
        add_glyphs(line, LINE_ELLIPSIS, limit);
}

void line_add(struct line *line, const char *text)
{
    line_add_within(line, text, line->columns);
}

void line_add_index(struct line *line, const int64_t index[], const int widths[], int count)
{
    for (int i = 0; i < count; i++) {
        char text[sizeof ", -9223372036854775808]"];
        snprintf(text, sizeof text, "%s%*" PRId64 "%s", i ? ", " : "[", widths[i], index[i],
                 i == count - 1 ? "]" : "");
        line_add(line, text);
    }
}

void line_pad_to(struct line *line, int column)
{
    for (; line->width < column && line->width < line->columns; line->width++)
        line->text[line->size++] = ' ';
}

bool line_end(struct line *line, struct error *err)
{
    size_t size = line->size;
    while (size > 0 && line->text[size - 1] == ' ')
        size--;
    line->text[size++] = '\n';
    line->size = 0;
    line->width = 0;
    return output_write(line->output, line->text, size, err);
}

bool line_write_gap(struct line *line, int indent, struct error *err)
{
    line_pad_to(line, indent);
    line_add(line, LINE_ELLIPSIS);
    return line_end(line, err);
}
