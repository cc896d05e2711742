/* JSON as text. */
#include "io/json/text.h"

#include <cjson/cJSON.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/sizes.h"
#include "base/utf8.h"

#define SPELL_WORDS "the words that are read are true, false, null, NaN, Infinity and -Infinity"

/* By how the offending text begins. */
static const struct {
    const char *start, *hint;
} slips[] = {
    {"'", "JSON strings take double quotes"},
    {"//", "JSON has no comments"},
    {"/*", "JSON has no comments"},
    {"#", "JSON has no comments"},
    {"```", "this is a Markdown fence, which a pipe through grep -v '^```' drops"},
    {"...", "this looks like a printed array with elements left out; save it whole"},
    {"nan", SPELL_WORDS},
    {"inf", SPELL_WORDS},
    {"-inf", SPELL_WORDS},
    {"True", SPELL_WORDS},
    {"False", SPELL_WORDS},
    {"None", SPELL_WORDS},
    {"\xef\xbb\xbf", "a byte-order mark is skipped only at the start of the text"},
    {"\xc2\xa0", "this is a no-break space, which JSON does not take as a blank"},
    {"\xe2\x88\x92", "this is a typographic minus; JSON takes '-'"},
    {"\xe2\x80\x9c", "this is a typographic quote; JSON takes '\"'"},
};

const char *json_find_closing_quote(const char *at)
{
    for (at++; *at != '"' && (unsigned char)*at >= ' '; at++)
        at += *at == '\\' && (unsigned char)at[1] >= ' ';
    return at;
}

bool json_has_escaped_nul(const char *at, const char *end)
{
    for (; at < end; at++)
        if (*at == '\\' && strncmp(++at, "u0000", strlen("u0000")) == 0)
            return true;
    return false;
}

static const char *skip_string(const char *at)
{
    at = json_find_closing_quote(at);
    return at + (*at == '"');
}

const char *json_skip_value(const char *at)
{
    if (*at == '"')
        return skip_string(at);
    if (*at != '[' && *at != '{') {
        while (!json_ends_word(*at))
            at++;
        return at;
    }
    for (int64_t depth = 0; *at; at += strcspn(at, "\"[]{}")) {
        if (*at == '"') {
            at = skip_string(at);
            continue;
        }
        depth += *at == '[' || *at == '{' ? 1 : -1;
        at++;
        if (depth == 0)
            break;
        /* Otherwise each level up to the limit would walk the whole of it again. */
        if (depth > JSON_DEPTH_MAX)
            return at + strlen(at);
    }
    return at;
}

bool json_check_room(const struct json_text *text, const char *at, size_t size,
                     const struct budget *budget, struct error *err)
{
    if (size <= budget_left(budget))
        return true;
    error_set(err, "%s: out of memory: the value at byte %td would pass the budget", text->name,
              at - text->start);
    return error_hint(err, "the budget is the memory available, or $TENSQ_MEMORY if set");
}

bool json_check_string(struct json_text *text, const char **at, const struct budget *budget,
                       struct error *err)
{
    const char *start = *at, *quote = json_find_closing_quote(start);
    if (*quote != '"')
        return json_expected(text, quote, "the '\"' that closes the string", err);
    size_t size = (size_t)(quote + 1 - start);
    *at = quote + 1;
    if (!memchr(start, '\\', size))
        return true;
    if (!json_check_room(text, start, size, budget, err))
        return false;
    const char *stop = start;
    errno = 0;
    cJSON *string = cJSON_ParseWithLengthOpts(start, size, &stop, false);
    if (!string)
        return errno == ENOMEM ? error_set(err, "%s: out of memory", text->name)
                               : json_expected(text, stop, "an escape such as \\n or \\u00e9", err);
    cJSON_Delete(string);
    return true;
}

struct json_excerpt json_excerpt(const struct json_text *text, const char *at)
{
    const char *end = at + 1;
    if (*at == '"')
        end = skip_string(at);
    else if (!json_ends_word(*at) && *at != '{' && *at != ':')
        end = json_skip_value(at);
    if (end > text->end)
        end = text->end;
    struct json_excerpt excerpt;
    utf8_excerpt(excerpt.text, sizeof excerpt.text, at, end);
    return excerpt;
}

static int64_t count_characters(const char *from, const char *to)
{
    int64_t count = 0;
    for (; from < to; from++)
        count += !utf8_continues(*from);
    return count;
}

static int64_t count_lines(const char *from, const char *to)
{
    int64_t count = 0;
    for (; (from = memchr(from, '\n', (size_t)(to - from))); from++)
        count++;
    return count;
}

static void count_to(struct json_text *text, const char *at)
{
    bool forward = at >= text->counted;
    const char *from = forward ? text->counted : at, *to = forward ? at : text->counted;
    int64_t lines = count_lines(from, to), direction = forward ? 1 : -1;
    if (lines == 0) {
        text->characters += direction * count_characters(from, to);
    } else {
        const char *line_end = memrchr(text->start, '\n', (size_t)(at - text->start));
        text->characters = count_characters(line_end ? line_end + 1 : text->start, at);
    }
    text->lines += direction * lines;
    text->counted = at;
}

void json_write_error(struct error *err, struct json_text *text, const char *at, const char *format,
                      ...)
{
    char problem[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem, sizeof problem, format, arguments);
    va_end(arguments);
    count_to(text, at);
    error_set(err, "%s: line %" PRId64 ", column %" PRId64 ": %s", text->name, text->lines + 1,
              text->characters + 1, problem);
}

static void hint_at_slip(const struct json_text *text, const char *at, struct error *err)
{
    const char *before = at;
    while (before > text->start && json_is_blank(before[-1]))
        before--;
    if ((*at == ']' || *at == '}') && before > text->start && before[-1] == ',')
        error_hint(err, "JSON allows no comma before '%c'", *at);
    for (size_t i = 0; i < COUNT_OF(slips) && !*err->hint; i++)
        if (strncmp(at, slips[i].start, strlen(slips[i].start)) == 0)
            error_hint(err, "%s", slips[i].hint);
}

void json_write_expected(struct json_text *text, const char *at, const char *what,
                         struct error *err)
{
    if (at >= text->end) {
        json_error(err, text, text->end, "expected %s, found the end of the text", what);
    } else if (*at == '\0') {
        json_error(err, text, at, "expected %s, found a NUL byte", what);
        error_hint(err, "JSON must be UTF-8 text; this may be UTF-16, or binary data");
    } else if (*at == '\n' || *at == '\r') {
        json_error(err, text, at, "expected %s, found the end of the line", what);
    } else {
        json_error(err, text, at, "expected %s, found '%s'", what, json_excerpt(text, at).text);
        hint_at_slip(text, at, err);
    }
}
