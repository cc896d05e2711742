/* Matching Python's regular expressions with PCRE2, which is loaded on first use. The functions of
 * `re` are in patterns.tq. */
#include <stdio.h>
#include <string.h>

#include "base/shared_library.h"
#include "base/sizes.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "value/record.h"
#include "value/text.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

_Static_assert(sizeof PCRE2_SONAME > 1,
               "libpcre2-8.so was not found: install it, or set PCRE2_SONAME");

/* clang-format off */
#define EACH_PCRE2_CALL(X)                                                                    \
    X(pcre2_compile_8) X(pcre2_code_free_8) X(pcre2_pattern_info_8) X(pcre2_match_8)          \
    X(pcre2_match_data_create_from_pattern_8) X(pcre2_match_data_free_8)                      \
    X(pcre2_get_ovector_pointer_8) X(pcre2_get_error_message_8)
/* clang-format on */

struct pcre2_calls {
    EACH_PCRE2_CALL(SHARED_FIELD)
};

#define PCRE2_SYMBOL(name) {#name, offsetof(struct pcre2_calls, name)},

/* They do not depend on how the library was built. The heap's limit counts KiB. */
static const char settings[] = "(*LF)(*LIMIT_HEAP=32768)(*LIMIT_MATCH=20000000)";

enum { RE_IGNORECASE = 2, RE_MULTILINE = 8, RE_DOTALL = 16, RE_VERBOSE = 64, MESSAGE_SIZE = 128 };

struct compiled_pattern {
    struct context *cx;
    const struct pcre2_calls *calls;
    const char *pattern, *subject;
    pcre2_code *code;
    pcre2_match_data *data;
    size_t counted;     /* the bytes of the subject before the latest match */
    int64_t characters; /* in those */
};

static const struct pcre2_calls *load(struct context *cx)
{
    static const struct shared_symbol symbols[] = {EACH_PCRE2_CALL(PCRE2_SYMBOL)};
    struct pcre2_calls *calls =
        cx->pcre2 ? NULL : arena_alloc(cx->arena, 1, sizeof *calls, cx->err);
    if (calls && shared_library_load(PCRE2_SONAME, "PCRE2, which matches patterns", symbols,
                                     COUNT_OF(symbols), calls, cx->err))
        cx->pcre2 = calls;
    return cx->pcre2;
}

/* Where Python's syntax means something else to PCRE2. */
static bool translate(struct context *cx, const char *at, struct value *translated)
{
    static const char *const pairs[][2] = {{"\\Z", "\\z"}, {"\\v", "\\x0b"}, {"{,", "{0,"}};
    struct text_builder text = {cx};
    text_add(&text, settings);
    for (size_t length; *at; at += length) {
        size_t i = 0;
        while (i < COUNT_OF(pairs) && strncmp(at, pairs[i][0], 2) != 0)
            i++;
        bool is_count = *at == '{' && at[1] == ',' && at[2 + strspn(at + 2, "0123456789")] == '}';
        length = (*at == '\\' && at[1]) || is_count ? 2 : 1;
        if (i < COUNT_OF(pairs) && length == 2)
            text_add(&text, pairs[i][1]);
        else
            text_add_bytes(&text, at, length);
    }
    return text_finish(&text, translated);
}

static bool refuse(const struct compiled_pattern *m, const char *what, int code)
{
    PCRE2_UCHAR message[MESSAGE_SIZE];
    if (code == PCRE2_ERROR_NOMEMORY || code == PCRE2_ERROR_HEAP_FAILED)
        return error_set(m->cx->err, "out of memory");
    m->calls->pcre2_get_error_message_8(code, message, sizeof message);
    return error_set(m->cx->err, "the pattern '%s' %s: %s", m->pattern, what,
                     (const char *)message);
}

static bool compile(struct compiled_pattern *m, int64_t flags, uint32_t anchors)
{
    struct value translated;
    int code;
    if (flags & ~(RE_IGNORECASE | RE_MULTILINE | RE_DOTALL | RE_VERBOSE))
        return error_set(m->cx->err,
                         "the flags are re.IGNORECASE, re.MULTILINE, re.DOTALL and re.VERBOSE");
    if (!translate(m->cx, m->pattern, &translated))
        return false;
    uint32_t options =
        PCRE2_UTF | PCRE2_UCP | PCRE2_ALT_BSUX | PCRE2_ALT_CIRCUMFLEX | PCRE2_NEVER_BACKSLASH_C |
        anchors | (flags & RE_IGNORECASE ? PCRE2_CASELESS : 0) |
        (flags & RE_MULTILINE ? PCRE2_MULTILINE : 0) | (flags & RE_DOTALL ? PCRE2_DOTALL : 0) |
        (flags & RE_VERBOSE ? PCRE2_EXTENDED : 0);
    m->code = m->calls->pcre2_compile_8((PCRE2_SPTR)translated.string, PCRE2_ZERO_TERMINATED,
                                        options, &code, &(PCRE2_SIZE){0}, NULL);
    if (!m->code)
        return refuse(m, "is not valid", code);
    return (m->data = m->calls->pcre2_match_data_create_from_pattern_8(m->code, NULL)) ||
           error_set(m->cx->err, "out of memory");
}

/* In characters. */
static struct value position_of(const struct compiled_pattern *m, size_t offset)
{
    int64_t position = offset >= m->counted ? m->characters : 0;
    for (size_t at = offset >= m->counted ? m->counted : 0; offset != PCRE2_UNSET && at < offset;
         at++)
        position += ((unsigned char)m->subject[at] & 0xc0) != 0x80;
    return value_integer(offset == PCRE2_UNSET ? -1 : position);
}

static bool add_group(const struct compiled_pattern *m, const char *key, const PCRE2_SIZE *ends,
                      struct record *match, struct record *spans)
{
    struct context *cx = m->cx;
    struct value text = {VALUE_NONE}, span;
    struct list *pair = list_create(cx, 2, &span);
    if (!pair || !(key = arena_copy(cx->arena, key, strlen(key), cx->err)) ||
        (ends[0] != PCRE2_UNSET &&
         !text_copy(cx, m->subject + ends[0], m->subject + ends[1], &text)))
        return false;
    pair->is_tuple = true;
    return list_append(cx, pair, position_of(m, ends[0])) &&
           list_append(cx, pair, position_of(m, ends[1])) && record_put(cx, match, key, text) &&
           record_put(cx, spans, key, span);
}

/* A match is the record of its groups, by their numbers and then by their names. A last field has
 * their spans, by the same keys. A row of the table of names is a big-endian number and the name.
 */
static bool make_match(struct compiled_pattern *m, const PCRE2_SIZE *ends, struct value *value)
{
    uint32_t groups, names, row_size;
    PCRE2_SPTR row;
    struct value all_spans;
    m->calls->pcre2_pattern_info_8(m->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    m->calls->pcre2_pattern_info_8(m->code, PCRE2_INFO_NAMECOUNT, &names);
    m->calls->pcre2_pattern_info_8(m->code, PCRE2_INFO_NAMEENTRYSIZE, &row_size);
    m->calls->pcre2_pattern_info_8(m->code, PCRE2_INFO_NAMETABLE, &row);
    m->characters = (int64_t)position_of(m, ends[0]).integer;
    m->counted = ends[0];
    struct record *match = record_create(m->cx, groups + names + 2, value);
    struct record *spans = match ? record_create(m->cx, groups + names + 1, &all_spans) : NULL;
    for (uint32_t i = 0; spans && i <= groups; i++) {
        char number[sizeof "4294967295"];
        snprintf(number, sizeof number, "%u", i);
        if (!add_group(m, number, ends + 2 * i, match, spans))
            return false;
    }
    for (uint32_t i = 0; spans && i < names; i++, row += row_size)
        if (!add_group(m, (const char *)row + 2, ends + 2 * (row[0] << 8 | row[1]), match, spans))
            return false;
    return spans && record_add(m->cx, match, "(spans)", all_spans);
}

/* As in Python, an empty match may follow another directly only if that was not empty. */
static bool match_all(struct compiled_pattern *m, int64_t most, struct list *matches)
{
    size_t length = strlen(m->subject), from = 0;
    for (uint32_t options = 0; matches->count != most;) {
        int outcome = m->calls->pcre2_match_8(m->code, (PCRE2_SPTR)m->subject, length, from,
                                              options, m->data, NULL);
        const PCRE2_SIZE *ends = m->calls->pcre2_get_ovector_pointer_8(m->data);
        struct value match;
        if (outcome < 0)
            return outcome == PCRE2_ERROR_NOMATCH || refuse(m, "cannot be matched", outcome);
        if (!run_check_interrupt(m->cx->runner, m->cx->err) || !make_match(m, ends, &match) ||
            !list_append(m->cx, matches, match))
            return false;
        from = ends[1];
        options = PCRE2_NO_UTF_CHECK | (ends[0] == ends[1] ? PCRE2_NOTEMPTY_ATSTART : 0);
    }
    return true;
}

/* `anchors` is 1 to match at the start, and 2 to match the whole. A count of -1 is no limit. */
static bool call_matches(struct call *call, struct value *result)
{
    const struct value *x = call->arguments;
    int64_t flags, most;
    if (x[0].kind != VALUE_STRING || x[1].kind != VALUE_STRING)
        return value_refuse(call->cx, x[x[0].kind == VALUE_STRING], "a string");
    struct compiled_pattern m = {call->cx, load(call->cx), x[0].string, x[1].string};
    struct list *matches =
        m.calls && argument_integer(call, 2, &flags) && argument_integer(call, 3, &most)
            ? list_create(call->cx, 1, result)
            : NULL;
    uint32_t anchors =
        (x[4].integer > 0 ? PCRE2_ANCHORED : 0) | (x[4].integer > 1 ? PCRE2_ENDANCHORED : 0);
    bool sound = matches && compile(&m, flags, anchors) && match_all(&m, most, matches);
    if (matches) {
        m.calls->pcre2_match_data_free_8(m.data);
        m.calls->pcre2_code_free_8(m.code);
    }
    return sound;
}

static const struct function rows[] = {
    {"_matches", "pattern, string, flags, count, anchors=0", call_matches}};

const struct function_group pattern_functions = FUNCTION_GROUP("Patterns", rows, TRAIT_PASSES);
