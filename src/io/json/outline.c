/* The structure of JSON objects, which cJSON parses. */
#include "io/json/outline.h"

#include <cjson/cJSON.h>
#include <errno.h>

enum {
    /* What cJSON allocates for a member besides its key's text, with malloc's overhead. */
    MEMBER_COST = sizeof(cJSON) + 48,
    MARK_SIZE = 2
};

/* What the tokens of an object are in turn, after its brace. */
enum { TOKEN_KEY, TOKEN_COLON, TOKEN_VALUE, TOKEN_COMMA, TOKENS_PER_MEMBER };

struct outline_key {
    const char *text;
    const struct json_outline *last_seen_in;
};

/* Cuts an object into tokens, without judging their order. */
struct cutter {
    const char *start, *end; /* of the token in the text */
    char mark;               /* what stands for it in the outline; '"' for a key, which is copied */
};

static inline void cut_token(struct cutter *cutter)
{
    const char *at = json_skip_blanks(cutter->end);
    bool is_value = cutter->mark == ':';
    cutter->start = at;
    if (!is_value && (*at == ':' || *at == ',' || *at == '}')) {
        cutter->mark = *at;
        cutter->end = at + 1;
    } else if (is_value) {
        cutter->mark = '0';
        cutter->end = json_skip_value(at);
    } else {
        const char *quote = *at == '"' ? json_find_closing_quote(at) : at;
        cutter->mark = *quote == '"' ? '"' : '?';
        cutter->end = quote + 1;
    }
}

static bool is_last(const struct cutter *cutter)
{
    return cutter->mark == '}' || cutter->mark == '?';
}

/* A blank follows each mark, because cJSON may report an error one byte after its cause. */
static size_t size_in_outline(const struct cutter *cutter)
{
    return cutter->mark == '"' ? (size_t)(cutter->end - cutter->start) : MARK_SIZE;
}

static bool draft_outline(struct json_outlines *outlines, const char **at, struct error *err)
{
    struct buffer *draft = &outlines->draft;
    struct cutter cutter = {*at, *at + 1, '{'};
    for (draft->size = 0;; cut_token(&cutter)) {
        bool ok = cutter.mark == '"'
                      ? buffer_append(draft, cutter.start, size_in_outline(&cutter), err)
                      : buffer_append(draft, (char[]){cutter.mark, ' '}, MARK_SIZE, err);
        if (ok && cutter.mark == '0')
            ok = buffer_append(&outlines->spans, &(struct json_span){cutter.start, cutter.end},
                               sizeof(struct json_span), err);
        if (!ok || is_last(&cutter)) {
            *at = cutter.end;
            return ok;
        }
    }
}

/* Reports the token at which cJSON stopped, and keeps only the spans before it. */
static bool fail_syntax(struct json_outlines *outlines, const char *object, size_t offset,
                        size_t first_span, struct error *err)
{
    static const char *const expected[TOKENS_PER_MEMBER] = {"a key in double quotes", "':'",
                                                            "a value", "',' or '}'"};
    struct cutter cutter = {object, object + 1, '{'};
    size_t token = 0, end = MARK_SIZE;
    outlines->spans.size = first_span;
    for (;; token++) {
        cut_token(&cutter);
        end += size_in_outline(&cutter);
        if (end > offset || is_last(&cutter))
            break;
        if (cutter.mark == '0')
            outlines->spans.size += sizeof(struct json_span);
    }
    const char *at = cutter.start;
    if (token % TOKENS_PER_MEMBER == TOKEN_KEY && *at == '"' &&
        !json_check_string(outlines->text, &at, outlines->arena->budget, err))
        return false;
    return json_expected(outlines->text, cutter.start, expected[token % TOKENS_PER_MEMBER], err);
}

static bool has_text(const void *item, const void *text)
{
    return strcmp(((const struct outline_key *)item)->text, text) == 0;
}

static struct outline_key *intern(struct json_outlines *outlines, const char *text,
                                  struct error *err)
{
    size_t length = strlen(text);
    uint64_t hash = table_hash(0, text, length);
    struct outline_key *key = table_find(&outlines->keys, hash, has_text, text);
    if (key)
        return key;
    key = arena_alloc(outlines->scratch, 1, sizeof *key, err);
    if (key)
        key->text = arena_copy(outlines->arena, text, length, err);
    return key && key->text && table_add(&outlines->keys, outlines->scratch, hash, key, err) ? key
                                                                                             : NULL;
}

static bool collect_keys(struct json_outlines *outlines, const char *object, const cJSON *tree,
                         struct json_outline *outline, struct error *err)
{
    struct cutter cutter = {object, object + 1, '{'};
    size_t index = 0;
    for (const cJSON *member = tree->child; member; member = member->next) {
        do
            cut_token(&cutter);
        while (cutter.mark != '"');
        if (json_has_escaped_nul(cutter.start, cutter.end))
            return json_error(err, outlines->text, cutter.start, "a key cannot hold \\u0000");
        struct outline_key *key = intern(outlines, member->string, err);
        if (!key)
            return false;
        if (key->last_seen_in == outline)
            return json_error(err, outlines->text, cutter.start, "duplicate key %s",
                              json_excerpt(outlines->text, cutter.start).text);
        key->last_seen_in = outline;
        outline->keys[index++] = key->text;
    }
    return true;
}

static struct json_outline *parse_draft(struct json_outlines *outlines, const char *object,
                                        size_t first_span, struct error *err)
{
    const struct buffer *draft = &outlines->draft;
    size_t count = (outlines->spans.size - first_span) / sizeof(struct json_span);
    struct json_outline *outline = arena_alloc(outlines->scratch, 1, sizeof *outline, err);
    if (!outline)
        return NULL;
    outline->size = draft->size;
    outline->count = count;
    outline->text = arena_copy(outlines->scratch, draft->bytes, draft->size, err);
    outline->keys = arena_alloc(outlines->scratch, count, sizeof *outline->keys, err);
    if (!outline->text || !outline->keys ||
        !json_check_room(outlines->text, object, draft->size + count * MEMBER_COST,
                         outlines->arena->budget, err))
        return NULL;
    const char *stop = outline->text;
    errno = 0; /* cJSON tells a lack of memory from bad syntax in no other way */
    cJSON *tree = cJSON_ParseWithLengthOpts(outline->text, outline->size, &stop, false);
    if (!tree && errno == ENOMEM) {
        error_set(err, "%s: out of memory", outlines->text->name);
        return NULL;
    }
    bool ok = tree ? collect_keys(outlines, object, tree, outline, err)
                   : fail_syntax(outlines, object, (size_t)(stop - outline->text), first_span, err);
    cJSON_Delete(tree);
    return ok ? outline : NULL;
}

static bool matches_draft(const void *item, const void *key)
{
    const struct json_outline *outline = item;
    const struct buffer *draft = key;
    return outline->size == draft->size && memcmp(outline->text, draft->bytes, draft->size) == 0;
}

static const struct json_outline *find_or_parse(struct json_outlines *outlines, const char *object,
                                                size_t first_span, struct error *err)
{
    const struct buffer *draft = &outlines->draft;
    if (outlines->last && matches_draft(outlines->last, draft))
        return outlines->last;
    uint64_t hash = table_hash(0, draft->bytes, draft->size);
    struct json_outline *outline = table_find(&outlines->known, hash, matches_draft, draft);
    if (outline)
        return outline;
    outline = parse_draft(outlines, object, first_span, err);
    return outline && table_add(&outlines->known, outlines->scratch, hash, outline, err) ? outline
                                                                                         : NULL;
}

bool json_outline_object(struct json_outlines *outlines, const char **at,
                         const struct json_outline **outline, struct error *err)
{
    const char *object = *at;
    size_t first_span = outlines->spans.size;
    if (!draft_outline(outlines, at, err))
        return false;
    *outline = outlines->last = find_or_parse(outlines, object, first_span, err);
    return *outline != NULL;
}
