/* Matching keys against globs. */
#include "compare/selection.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>

const char *key_name_below(struct arena *arena, const struct key *key, const char *field,
                           int64_t item, struct error *err)
{
    char index[sizeof "[-9223372036854775808]"];
    snprintf(index, sizeof index, "[%" PRId64 "]", item);
    size_t length = strlen(key->name);
    const char *joint = length > 0 && length + 1 == key->in_file ? "#" : length && field ? "." : "";
    const char *last = field ? field : index;
    char *name = arena_alloc(arena, length + strlen(joint) + strlen(last) + 1, 1, err);
    if (name)
        stpcpy(stpcpy(stpcpy(name, key->name), joint), last);
    return name;
}

bool selection_has(const struct selection *selection, enum pattern_kind kind)
{
    for (size_t i = 0; i < selection->count; i++)
        if (selection->patterns[i].kind == kind)
            return true;
    return false;
}

struct key selection_root(const struct selection *selection)
{
    return (struct key){"", .selected = !selection_has(selection, PATTERN_ONLY)};
}

/* A name such as w[0] matches itself, though as a glob it would not. */
static bool matches(const char *glob, const char *name)
{
    return strcmp(glob, name) == 0 || fnmatch(glob, name, 0) == 0;
}

static bool applies(const struct pattern *pattern, enum pattern_kind kind, const struct key *key)
{
    return pattern->kind == kind &&
           (matches(pattern->text, key->name) || matches(pattern->text, key->name + key->in_file));
}

void selection_apply(const struct selection *selection, struct key *key)
{
    struct pattern *end = selection->patterns + selection->count;
    for (struct pattern *each = selection->patterns; each < end; each++)
        key->excluded |= applies(each, PATTERN_EXCLUDE, key);
    for (struct pattern *each = selection->patterns; each < end && !key->excluded; each++) {
        if (applies(each, PATTERN_ONLY, key))
            key->selected = each->has_matched = true;
        if (applies(each, PATTERN_TOLERANCE, key)) {
            each->has_matched = true;
            key->tolerance = key->tolerance && key->tolerance > each ? key->tolerance : each;
        }
    }
}

const char *selection_strip(const struct selection *selection, const char *key)
{
    for (size_t i = 0; i < selection->count; i++) {
        const struct pattern *each = &selection->patterns[i];
        if (each->kind == PATTERN_PREFIX && strncmp(key, each->text, strlen(each->text)) == 0)
            return key + strlen(each->text);
    }
    return key;
}

bool selection_check(const struct selection *selection, struct error *err)
{
    for (size_t i = 0; i < selection->count; i++) {
        const struct pattern *each = &selection->patterns[i];
        if (each->has_matched || (each->kind != PATTERN_ONLY && each->kind != PATTERN_TOLERANCE))
            continue;
        error_set(err, "%s '%s' matches nothing", each->kind == PATTERN_ONLY ? "--only" : "--tol",
                  each->text);
        return error_hint(err, "`tensq info FILE` lists the keys; a glob must match a whole one");
    }
    return true;
}
