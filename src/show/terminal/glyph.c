/* Telling which characters may be shown. */
#include "show/terminal/glyph.h"

#include <stdio.h>
#include <string.h>

#include "base/sizes.h"
#include "base/utf8.h"

struct code_range {
    uint32_t first, last;
};

/* Controls, and what is invisible or changes the direction of the text. */
static const struct code_range hidden[] = {
    {0x0000, 0x001f}, {0x007f, 0x009f}, {0x061c, 0x061c}, {0x200b, 0x200f},
    {0x2028, 0x202e}, {0x2060, 0x206f}, {0xfeff, 0xfeff}, {0xfffe, 0xffff},
};

/* East Asian scripts and emoji. wcwidth would make the output depend on the locale. */
static const struct code_range wide[] = {
    {0x1100, 0x115f}, {0x2e80, 0xa4cf},   {0xac00, 0xd7a3},   {0xf900, 0xfaff},
    {0xff01, 0xff60}, {0x1f300, 0x1faff}, {0x20000, 0x3ffff},
};

static bool is_among(uint32_t code, const struct code_range *ranges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    return false;
}

struct glyph glyph_next(const char **at)
{
    if (**at >= ' ' && **at <= '~')
        return (struct glyph){{*(*at)++}, 1};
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
