/* Splitting PATH[#MEMBER][:DTYPE[:SHAPE]], any part of which may itself hold '#' or ':'. */
#include "io/request.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/spelling.h"
#include "tensor/dtypes.h"

static bool exists(const char *path)
{
    struct stat status;
    return strcmp(path, "-") == 0 || lstat(path, &status) == 0;
}

static bool exists_before(char *text, char *mark)
{
    char saved = *mark;
    *mark = '\0';
    bool found = exists(text);
    *mark = saved;
    return found;
}

static bool parse_dtype(const char *name, struct input_request *request)
{
    request->has_dtype = dtype_from_name(name, &request->dtype);
    return request->has_dtype;
}

static bool parse_shape(const char *text, struct shape *shape)
{
    bool has_unknown = false;
    for (shape->rank = 0; shape->rank < RANK_MAX;) {
        bool unknown = text[0] == '-' && text[1] == '1';
        if (unknown ? has_unknown : *text < '0' || *text > '9')
            return false;
        has_unknown |= unknown;
        char *end;
        errno = 0;
        int64_t extent = strtoll(text, &end, 10);
        if (errno != 0 || extent < -1)
            return false;
        shape->extent[shape->rank++] = extent;
        if (*end != 'x')
            return *end == '\0';
        text = end + 1;
    }
    return false;
}

/* Cuts :DTYPE or :DTYPE:SHAPE off the end of the text, if it is there. */
static bool cut_type(char *text, struct input_request *request, struct error *err)
{
    char *last = strrchr(text, ':');
    if (!last)
        return true;
    *last = '\0';
    if (parse_dtype(last + 1, request))
        return true;
    char *previous = strrchr(text, ':');
    if (!previous || !parse_dtype(previous + 1, request)) {
        *last = ':';
        return true;
    }
    *previous = '\0';
    request->has_shape = parse_shape(last + 1, &request->shape);
    if (request->has_shape)
        return true;
    error_set(err, "%s: '%s' is not a shape", text, last + 1);
    return error_hint(err, "write it as 512x4096, with at most %d axes and one -1", RANK_MAX);
}

static void cut_member(char *text, struct input_request *request)
{
    for (char *mark = strrchr(text, '#'); mark; mark = memrchr(text, '#', (size_t)(mark - text))) {
        if (exists_before(text, mark)) {
            *mark = '\0';
            request->member = mark + 1;
            return;
        }
    }
}

/* An existing file followed by ':' was meant to have a dtype, so "no such file" would mislead. */
static bool check_no_false_dtype(char *text, struct error *err)
{
    char *mark = strchr(text, ':');
    while (mark && !exists_before(text, mark))
        mark = strchr(mark + 1, ':');
    if (!mark)
        return true;
    *mark++ = '\0';
    mark[strcspn(mark, ":")] = '\0';
    struct spelling spelling = {.word = mark};
    for (enum dtype each = 0; each < DTYPE_COUNT; each++) {
        spelling_offer(&spelling, dtype_name(each));
        spelling_offer(&spelling, dtype_short_name(each));
    }
    error_set(err, "%s: '%s' is not a dtype", text, mark);
    error_hint(err, "an input is PATH[#MEMBER][:DTYPE[:SHAPE]], as in data.json:f32:2x3");
    return spelling_hint(&spelling, err);
}

/* Stops as soon as what is left names a file. */
static bool cut_suffixes(char *text, struct input_request *request, struct error *err)
{
    if (!cut_type(text, request, err))
        return false;
    if (!exists(text))
        cut_member(text, request);
    return exists(text) || check_no_false_dtype(text, err);
}

bool input_request_parse(struct arena *arena, const char *text, struct input_request *request,
                         struct error *err)
{
    char *path = arena_copy(arena, text, strlen(text), err);
    if (!path)
        return false;
    struct input_request parsed = {.path = path};
    if (strpbrk(path, "#:") && !exists(path) && !cut_suffixes(path, &parsed, err))
        return false;
    *request = parsed;
    return true;
}

bool request_check_type(const struct input_request *request, const char *name, enum dtype dtype,
                        struct error *err)
{
    enum dtype asked = request->dtype;
    if (!request->has_dtype || asked == dtype)
        return true;
    error_set(err, "%s: the file states the dtype %s, not %s", name, dtype_name(dtype),
              dtype_name(asked));
    /* Floats that a writer lacks are often saved as integers with their bits. */
    if (dtype_is_integer(dtype) && dtype_is_float(asked) && dtype_size(dtype) == dtype_size(asked))
        return error_hint(
            err,
            "if the integers are the bits of %s, pass them through `tensq x FILE --to "
            "raw` and read that with --from raw; only if they are the values "
            "themselves, leave out :%s and cast in the program",
            dtype_name(asked), dtype_short_name(asked));
    return error_hint(err,
                      "to convert it, cast it in the program: %s(x), or %s(x.NAME) for a member",
                      dtype_short_name(asked), dtype_short_name(asked));
}

/* As a record finds its fields: by a like spelling too, and all those under a dotted key. */
static bool may_name(const char *name, const char *key)
{
    size_t length = strlen(name);
    return spelling_is_alike(name, key) || (strncmp(key, name, length) == 0 && key[length] == '.');
}

bool request_wants_field(const struct input_request *request, const char *key)
{
    if (request->member)
        return strpbrk(request->member, "*?[/") || may_name(request->member, key);
    const char *const *name = request->fields;
    while (name && *name && !may_name(*name, key))
        name++;
    return !name || *name;
}
