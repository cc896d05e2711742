/* The table of names that have been asked for, and reading a row's parameters. */
#include "library/call/entry.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tensor/dtypes.h"
#include "value/record.h"

/* A default is None, true, false, a number, or a string whose only escape is \n. Moves past it. */
static bool read_default(struct context *cx, const char **at, struct value *value)
{
    const char *text = *at;
    char *end;
    if (*text == '\'' || *text == '"') {
        *at = strchr(text + 1, *text) + 1;
        *value = value_string(
            text[1] == '\\' ? "\n"
                            : arena_copy(cx->arena, text + 1, (size_t)(*at - text) - 2, cx->err));
        return value->string != NULL;
    }
    long integer = strtol(text, &end, 10);
    *value = *text == 'N'                   ? (struct value){VALUE_NONE}
             : *text == 't' || *text == 'f' ? value_bool(*text == 't')
             : *end == '.' || *end == 'e'   ? value_real(strtod(text, NULL))
                                            : value_integer(integer);
    return true;
}

static bool read_signature(struct context *cx, struct entry *entry)
{
    entry->positional_count = -1;
    for (const char *at = entry->function->parameters; *at;
         at += strcspn(at, ","), at += strspn(at, ", ")) {
        size_t stars = strspn(at, "*"), length = strcspn(at + stars, "=,");
        entry->collects |= stars == 1 && length > 0;
        entry->collects_keywords = stars == 2;
        if (stars > 0 && entry->positional_count < 0)
            entry->positional_count = entry->count + entry->collects;
        if (length == 0)
            continue;
        struct value *given = &entry->defaults[entry->count];
        if (!(entry->parameters[entry->count++] =
                  arena_copy(cx->arena, at + stars, length, cx->err)))
            return false;
        at += stars + length;
        given->kind = VALUE_UNSET;
        if (*at == '=' && !(at++, read_default(cx, &at, given)))
            return false;
    }
    if (entry->positional_count < 0)
        entry->positional_count = entry->count;
    return true;
}

static struct entry *create(struct context *cx, const char *key)
{
    const struct function_group *group;
    enum dtype cast = DTYPE_COUNT;
    const struct function *function =
        function_find(dtype_from_name(key, &cast) ? "astype" : key, &group);
    struct entry *entry =
        arena_alloc(cx->arena, 1, function ? sizeof *entry : offsetof(struct entry, name), cx->err);
    if (!entry || !(entry->key = arena_copy(cx->arena, key, strlen(key), cx->err)))
        return NULL;
    if ((entry->function = function)) {
        entry->name = function_name(function);
        entry->traits = function->traits | group->traits;
        entry->cast = cast;
    }
    return (!function || read_signature(cx, entry)) &&
                   table_add(&cx->functions, cx->arena, field_hash(key), entry, cx->err)
               ? entry
               : NULL;
}

bool entry_find(struct context *cx, const char *prefix, const char *name, struct entry **entry)
{
    struct function_name whole;
    *entry = NULL;
    if (strlen(name) + (prefix ? strlen(prefix) + 1 : 0) >= sizeof whole.text)
        return true;
    if (prefix)
        stpcpy(stpcpy(stpcpy(whole.text, prefix), "."), name);
    const char *key = prefix ? whole.text : name;
    struct entry *found = table_find(&cx->functions, field_hash(key), field_matches, key);
    if (!found && !(found = create(cx, key)))
        return false;
    *entry = found->function ? found : NULL;
    return true;
}

struct entry *entry_require(struct context *cx, const char *name)
{
    struct entry *entry;
    if (entry_find(cx, NULL, name, &entry) && !entry)
        function_refuse_name(name, cx->err);
    return entry;
}
