/* The methods of strings that walk their bytes. The others are in strings.tq. */
#include <ctype.h>
#include <string.h>

#include "base/sizes.h"
#include "base/utf8.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "value/read.h"
#include "value/text.h"

/* Leaves `string` as it is for None, if that is the default. */
static bool read_string(struct call *call, int index, const char **string)
{
    struct value value = call->arguments[index];
    if (value.kind == VALUE_STRING)
        *string = value.string;
    return value.kind == VALUE_STRING ||
           (value.kind == VALUE_NONE && call->entry->defaults[index].kind == VALUE_NONE) ||
           value_refuse(call->cx, value, "a string");
}

static bool call_find(struct call *call, struct value *result)
{
    const char *s = "", *part = "";
    struct range range;
    if (!read_string(call, 0, &s) || !read_string(call, 1, &part) ||
        !index_read_slice(call->cx,
                          (struct value[]){call->arguments[2], call->arguments[3], {VALUE_NONE}},
                          text_length(s), &range))
        return false;
    const char *start = text_skip(s, range.start), *end = text_skip(start, range.length);
    const char *found = memmem(start, (size_t)(end - start), part, strlen(part));
    *result = value_integer(found ? text_length(s) - text_length(found) : -1);
    return true;
}

static bool call_replace(struct call *call, struct value *result)
{
    const char *s = "", *old = "", *replacement = "";
    int64_t count;
    struct text_builder text = {call->cx};
    if (!read_string(call, 0, &s) || !read_string(call, 1, &old) ||
        !read_string(call, 2, &replacement) || !argument_integer(call, 3, &count))
        return false;
    const char *from = s;
    for (const char *found; count != 0 && from && (found = strstr(from, old)); count -= count > 0) {
        text_add_bytes(&text, s, (size_t)(found - s));
        text_add(&text, replacement);
        s = found + strlen(old);
        from = *old ? s : *s ? text_skip(s, 1) : NULL;
    }
    text_add(&text, s);
    return text_finish(&text, result);
}

/* The bytes of the character here if it is one of these, or for NULL if Python counts it as white
 * space; otherwise 0. */
static size_t size_if_among(const char *at, const char *characters)
{
    static const char blanks[] =
        " \t\n\v\f\r\x1c\x1d\x1e\x1f\xc2\x85\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006"
        "\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000";
    size_t size = (size_t)(text_skip(at, 1) - at);
    characters = characters ? characters : blanks;
    return memmem(characters, strlen(characters), at, size) ? size : 0;
}

static const char *skip_among(const char *at, const char *characters)
{
    for (size_t size; (size = size_if_among(at, characters));)
        at += size;
    return at;
}

static const char *find_separator(const char *at, const char *separator)
{
    if (separator)
        return strstr(at, separator);
    while (*at && !size_if_among(at, NULL))
        at = text_skip(at, 1);
    return *at ? at : NULL;
}

static bool call_split(struct call *call, struct value *result)
{
    const char *s = "", *separator = NULL;
    int64_t most;
    struct list *parts = list_create(call->cx, 0, result);
    if (!parts || !read_string(call, 0, &s) || !read_string(call, 1, &separator) ||
        !argument_integer(call, 2, &most))
        return false;
    if (separator && !*separator)
        return error_set(call->cx->err, "the separator is empty") ||
               error_hint(call->cx->err, "list(s) gives the characters");
    while (s && (separator || *(s = skip_among(s, NULL)))) {
        const char *end = parts->count == most ? NULL : find_separator(s, separator);
        struct value part;
        if (!text_copy(call->cx, s, end ? end : s + strlen(s), &part) ||
            !list_append(call->cx, parts, part))
            return false;
        s = end && separator ? end + strlen(separator) : end;
    }
    return true;
}

static bool call_join(struct call *call, struct value *result)
{
    const char *separator = "";
    const struct list *parts;
    struct text_builder text = {call->cx};
    if (!read_string(call, 0, &separator) || !list_from(call->cx, call->arguments[1], &parts))
        return false;
    for (int64_t i = 0; i < parts->count; i++) {
        struct value part;
        if (!list_item(call->cx, parts, i, &part))
            return false;
        if (part.kind != VALUE_STRING)
            return value_refuse(call->cx, part, "strings to join") ||
                   error_hint(call->cx->err, "write sep.join(str(v) for v in items)");
        text_add(&text, i > 0 ? separator : "");
        text_add(&text, part.string);
    }
    return text_finish(&text, result);
}

enum { STRIPS_LEFT = 1, STRIPS_RIGHT = 2 };

static bool call_strip(struct call *call, struct value *result)
{
    const char *s = "", *characters = NULL;
    if (!read_string(call, 0, &s) || !read_string(call, 1, &characters))
        return false;
    const char *start = call->function->detail & STRIPS_LEFT ? skip_among(s, characters) : s,
               *end = start;
    for (const char *at = start; *at; at = text_skip(at, 1))
        if (!(call->function->detail & STRIPS_RIGHT) || !size_if_among(at, characters))
            end = text_skip(at, 1);
    return text_copy(call->cx, start, end, result);
}

/* The cases of other letters differ between C libraries and versions of Unicode. */
static bool call_case(struct call *call, struct value *result)
{
    const char *s = "";
    if (!read_string(call, 0, &s) || !text_copy(call->cx, s, s + strlen(s), result))
        return false;
    for (char *at = (char *)result->string; *at; at++) {
        if ((unsigned char)*at >= 0x80)
            return error_set(call->cx->err, "only ASCII text can change its case, and this is '%s'",
                             s) ||
                   error_hint(call->cx->err,
                              "a pattern with re.IGNORECASE matches either case of any letter");
        *at = (char)(call->function->detail ? toupper(*at) : tolower(*at));
    }
    return true;
}

static const struct function rows[] = {
    {"str.find", "s, part, start=None, end=None", call_find, 0,
     "The position of the first occurrence, or -1.", "\"a.b\".find(\".\")", "1"},
    {"str.replace replace", "s, old, new, count=-1", call_replace, 0,
     "With each occurrence of old replaced, or the first `count`.",
     "\"a.b.c\".replace(\".\", \"/\")", "\"a/b/c\""},
    {"str.split", "s, sep=None, maxsplit=-1", call_split, 0,
     "The parts between separators, or between runs of white space.", "\"h.0.w\".split(\".\")",
     "[\"h\",\"0\",\"w\"]"},
    {"str.join join", "sep, parts", call_join, 0, "The strings with the separator between them.",
     "\".\".join([\"a\", \"b\"])", "\"a.b\""},
    {"str.strip strip", "s, chars=None", call_strip, STRIPS_LEFT | STRIPS_RIGHT,
     "Without white space, or these characters, at its ends.", "\" a \".strip()", "\"a\""},
    {"str.lstrip", "s, chars=None", call_strip, STRIPS_LEFT, "The same at its start.",
     "\"007\".lstrip(\"0\")", "\"7\""},
    {"str.rstrip", "s, chars=None", call_strip, STRIPS_RIGHT, "The same at its end.",
     "\"a..\".rstrip(\".\")", "\"a\""},
    {"str.lower lower", "s", call_case, false, "ASCII text in small letters.", "\"Ab\".lower()",
     "\"ab\""},
    {"str.upper upper", "s", call_case, true, "ASCII text in capitals.", "\"Ab\".upper()",
     "\"AB\""},
};

const struct function_group string_functions = FUNCTION_GROUP("Strings", rows, TRAIT_PASSES);
