/* Characters in UTF-8. */
#ifndef TENSQ_BASE_UTF8_H
#define TENSQ_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Whether a code point is in range and no surrogate. */
bool utf8_is_character(uint32_t code);

/* Writes a character, in up to 4 bytes, and returns its end. */
char *utf8_put(char *to, uint32_t code);

/* The length of the character at `at`, or 0 if it is not one. */
int utf8_decode(const char *at, uint32_t *code);

bool utf8_is_valid(const char *text);

/* Copies text, with \xNN for each byte that is no part of a character. That takes up to
 * UTF8_STRAY_SIZE bytes for each, and a NUL. */
enum { UTF8_STRAY_SIZE = sizeof "\\xNN" - 1 };
void utf8_escape_strays(char *to, const char *text);

static inline bool utf8_continues(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Copies text into `size` bytes, with a NUL. What is too long ends in "..." after a whole
 * character. */
void utf8_excerpt(char *to, size_t size, const char *start, const char *end);

/* The bytes of the byte-order mark that the text begins with, or 0. */
int utf8_mark_size(const char *text);

#endif
