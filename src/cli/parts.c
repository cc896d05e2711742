/* Splitting a result, and naming the file of each part. */
#include "cli/parts.h"

#include <inttypes.h>
#include <stdio.h>

#include "value/list.h"
#include "value/record.h"

bool parts_find(const char *path, struct value value, struct parts *parts, struct error *err)
{
    *parts = parts_whole(path, value);
    if (!strstr(path, "{}"))
        return true;
    if (value.kind != VALUE_LIST && value.kind != VALUE_RECORD) {
        error_set(err, "%s: {} in a path needs a list or a record, and the result is %s", path,
                  value_kind_name(value));
        return error_hint(err, "unstack(x) and chunk(x, n) make a list of a tensor");
    }
    parts->is_split = true;
    parts->count = value.kind == VALUE_LIST ? value.list->count : (int64_t)value.record->count;
    return true;
}

/* A key comes from a file, so whatever could lead out of the folder is written as %XX. */
static const char *escape_key(struct context *cx, const char *key)
{
    char *escaped = arena_alloc(cx->arena, strlen(key) + 1, strlen("%XX"), cx->err), *to = escaped;
    bool only_dots = key[strspn(key, ".")] == '\0';
    if (escaped && !*key)
        *to = '%';
    for (; escaped && *key; key++) {
        unsigned char byte = (unsigned char)*key;
        if (only_dots || byte < ' ' || strchr("/%\x7f", byte))
            to += sprintf(to, "%%%02X", byte);
        else
            *to++ = *key;
    }
    return escaped;
}

const char *parts_fill(struct arena *arena, const char *pattern, const char *label,
                       struct error *err)
{
    size_t size = strlen(pattern) + 1;
    bool is_filled = strstr(pattern, "{}");
    for (const char *at = pattern; (at = strstr(at, "{}")); at++)
        size += strlen(label);
    char *path = arena_alloc(arena, size, 1, err), *to = path;
    while (path && *pattern) {
        bool gap = strncmp(pattern, "{}", 2) == 0;
        to = gap ? stpcpy(to, label) : mempcpy(to, pattern, 1);
        pattern += gap ? 2 : 1;
    }
    /* A label does not choose standard output. */
    return path && is_filled && strcmp(path, "-") == 0 ? "./-" : path;
}

bool parts_take(struct context *cx, const struct parts *parts, int64_t index, struct value *value,
                const char **path)
{
    char number[sizeof "-9223372036854775808"];
    const char *label = number;
    *value = parts->value;
    *path = parts->path;
    if (!parts->is_split)
        return true;
    if (parts->value.kind == VALUE_RECORD) {
        *value = parts->value.record->fields[index].value;
        label = escape_key(cx, parts->value.record->fields[index].key);
    } else if (list_item(cx, parts->value.list, index, value)) {
        snprintf(number, sizeof number, "%0*" PRId64,
                 snprintf(NULL, 0, "%" PRId64, parts->count - 1), index);
    } else {
        return false;
    }
    return label && (*path = parts_fill(cx->arena, parts->path, label, cx->err));
}
