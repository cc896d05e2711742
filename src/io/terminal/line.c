/* One line of a table, and text made safe for it. */
#include "io/terminal/line.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"
#include "base/utf8.h"

struct range {
    uint32_t first, last;
};

/* Controls, and what is invisible or changes the direction of the text. */
static const struct range hidden[] = {
    {0x0000, 0x001f}, {0x007f, 0x009f}, {0x061c, 0x061c}, {0x200b, 0x200f},
    {0x2028, 0x202e}, {0x2060, 0x206f}, {0xfeff, 0xfeff},
};

/* East Asian scripts and emoji. wcwidth would make the output depend on the locale. */
static const struct range wide[] = {
    {0x1100, 0x115f}, {0x2e80, 0xa4cf},   {0xac00, 0xd7a3},   {0xf900, 0xfaff},
    {0xff01, 0xff60}, {0x1f300, 0x1faff}, {0x20000, 0x3ffff},
};

/* How one character, or one stray byte, is shown. */
struct glyph {
    char text[sizeof "\\u00000000"];
    int width;
};

static bool is_among(uint32_t code, const struct range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    return false;
}

static struct glyph next_glyph(const char **at)
{
    struct glyph glyph = {0};
    uint32_t code;
    int length = utf8_decode(*at, &code);
    if (length > 0 && !is_among(code, hidden, COUNT_OF(hidden))) {
        memcpy(glyph.text, *at, (size_t)length);
        glyph.width = is_among(code, wide, COUNT_OF(wide)) ? 2 : 1;
    } else if (length > 1) {
        glyph.width = snprintf(glyph.text, sizeof glyph.text, "\\u%04x", (unsigned)code);
    } else {
        glyph.width = snprintf(glyph.text, sizeof glyph.text, "\\x%02x", (unsigned char)**at);
    }
    *at += length > 0 ? length : 1;
    return glyph;
}

int line_measure(const char *text)
{
    int width = 0;
    while (*text && width <= LINE_COLUMNS_MAX)
        width += next_glyph(&text).width;
    return width;
}

/* Returns whether all of the text came before column `limit`. */
static bool add_glyphs(struct line *line, const char *text, int limit)
{
    while (*text) {
        struct glyph glyph = next_glyph(&text);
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
