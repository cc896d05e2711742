/* JSON as text: blanks, strings, the extent of a value, and messages that point into it. */
#ifndef TENSQ_IO_JSON_TEXT_H
#define TENSQ_IO_JSON_TEXT_H

#include <stdint.h>
#include <string.h>

#include "base/budget.h"

enum { JSON_EXCERPT_SIZE = 48, JSON_DEPTH_MAX = 64 };

/* NUL bytes follow `end`, so a scanner stops there without checking. */
struct json_text {
    const char *name, *start, *end;

    /* The last place that a message named, with the lines and the characters of its line before
     * it. Counting on from here keeps any number of messages linear. */
    const char *counted;
    int64_t lines, characters;
};

/* The token at some place, cut short if it is long. */
struct json_excerpt {
    char text[JSON_EXCERPT_SIZE];
};

static inline bool json_is_blank(char c)
{
    return c == ' ' || c == '\n' || c == '\r' || c == '\t';
}

static inline const char *json_skip_blanks(const char *at)
{
    while ((unsigned char)*at <= ' ' && json_is_blank(*at))
        at++;
    return at;
}

/* Whether a character parts the numbers of nested arrays. Branch-free, for vectorised loops. */
static inline bool json_is_separator(char c)
{
    return ((unsigned char)c <= ' ') | (c == ',') | (c == '[') | (c == ']');
}

/* Whether a character cannot continue a number or a word. */
static inline bool json_ends_word(char c)
{
    unsigned char code = (unsigned char)c;
    return code <= ',' ? code == ',' || code <= ' '
                       : code >= '[' && (code == ']' || code == '}' || code == '[');
}

/* Whether a word begins at `at`, which is not the start of the text. Branch-free. */
static inline bool json_starts_word(const char *at)
{
    return json_is_separator(at[-1]) > json_is_separator(at[0]);
}

/* Returns the end of the null at `at`, or NULL if there is none. */
static inline const char *json_scan_null(const char *at)
{
    size_t length = strlen("null");
    return memcmp(at, "null", length) == 0 && json_ends_word(at[length]) ? at + length : NULL;
}

/* From an opening quote to the closing one, or to the control character or end that cuts it off. */
const char *json_find_closing_quote(const char *at);

/* cJSON would end a string at a \u0000 without a word. */
bool json_has_escaped_nul(const char *at, const char *end);

/* Where the value at `at` ends if it is well formed. Checks nothing, but stays within the text. One
 * that is nested too deep to be read has no end. */
const char *json_skip_value(const char *at);

/* Checks the string at `*at` and moves past it. */
bool json_check_string(struct json_text *text, const char **at, const struct budget *budget,
                       struct error *err);

/* cJSON allocates outside the budget, so it is given only what would fit in it for the moment. */
bool json_check_room(const struct json_text *text, const char *at, size_t size,
                     const struct budget *budget, struct error *err);

struct json_excerpt json_excerpt(const struct json_text *text, const char *at);

/* Sets a message that begins with the name of the text and the line and column of `at`. */
void json_write_error(struct error *err, struct json_text *text, const char *at, const char *format,
                      ...) __attribute__((format(printf, 4, 5)));
#define json_error(...) (json_write_error(__VA_ARGS__), error_failure())

/* A syntax error: "expected `what`, found ...", with a hint for the usual slips. */
void json_write_expected(struct json_text *text, const char *at, const char *what,
                         struct error *err);
#define json_expected(...) (json_write_expected(__VA_ARGS__), error_failure())

#endif
