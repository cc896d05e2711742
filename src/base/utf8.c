/* Characters in UTF-8. */
#include "base/utf8.h"

#include <stdio.h>

#include "base/sizes.h"

enum { SURROGATES_FIRST = 0xd800, SURROGATES_LAST = 0xdfff, CODE_POINT_LAST = 0x10ffff };

bool utf8_is_character(uint32_t code)
{
    return code <= CODE_POINT_LAST && (code < SURROGATES_FIRST || code > SURROGATES_LAST);
}

char *utf8_put(char *to, uint32_t code)
{
    int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    static const unsigned char lead[] = {0x00, 0xc0, 0xe0, 0xf0};
    *to++ = (char)(lead[tail] | code >> 6 * tail);
    while (tail-- > 0)
        *to++ = (char)(0x80 | (code >> 6 * tail & 0x3f));
    return to;
}

int utf8_decode(const char *at, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char lead = (unsigned char)*at;
    *code = lead;
    if (lead < 0x80)
        return 1;
    int length = lead < 0xc0 || lead >= 0xf8 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    *code &= 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (at[i] & 0x3f);
    }
    return *code >= least[length] && utf8_is_character(*code) ? length : 0;
}

bool utf8_is_valid(const char *text)
{
    uint32_t code;
    for (int length; *text; text += length)
        if ((length = utf8_decode(text, &code)) == 0)
            return false;
    return true;
}

void utf8_escape_strays(char *to, const char *text)
{
    while (*text) {
        uint32_t code;
        int length = utf8_decode(text, &code);
        to = length > 0 ? utf8_put(to, code) : to + sprintf(to, "\\x%02x", (unsigned char)*text);
        text += length > 0 ? length : 1;
    }
    *to = '\0';
}

void utf8_excerpt(char *to, size_t size, const char *start, const char *end)
{
    int length = (int)size_min(end - start, (int64_t)(size - sizeof "..."));
    while (length > 1 && start + length < end && utf8_continues(start[length]))
        length--;
    snprintf(to, size, "%.*s%s", length, start, start + length < end ? "..." : "");
}

int utf8_mark_size(const char *text)
{
    enum { BYTE_ORDER_MARK = 0xfeff };
    uint32_t code;
    int size = utf8_decode(text, &code);
    return size > 0 && code == BYTE_ORDER_MARK ? size : 0;
}
