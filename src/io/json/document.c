/* Counting what cJSON allocates. */
#include "io/json/document.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "base/table.h"

/* What cJSON allocates for a value, with its key, besides their text. */
enum { VALUE_COST = sizeof(cJSON) + 48 };

struct parsed_document {
    cJSON *root;
    struct budget *budget;
    size_t cost;
};

static void release(void *object)
{
    struct parsed_document *tree = object;
    cJSON_Delete(tree->root);
    budget_refund(tree->budget, tree->cost);
}

/* Adds up what the tree will cost. Returns the first NUL, plain or escaped in a key, at which cJSON
 * would cut a name without a word; or else NULL. */
static const char *survey(const char *text, const char *end, size_t *cost)
{
    const char *escaped_nul = NULL;
    bool in_string = false;
    *cost = (size_t)(end - text) + VALUE_COST;
    for (const char *at = text; at < end; at++) {
        if (!*at || (escaped_nul && !in_string && *at == ':'))
            return *at ? escaped_nul : at;
        if (*at == '"') {
            in_string = !in_string;
        } else if (in_string && *at == '\\' && at[1]) {
            escaped_nul = strncmp(at, "\\u0000", strlen("\\u0000")) == 0 ? at : escaped_nul;
            at++;
        } else if (!in_string && (*at == ',' || *at == '[' || *at == '{')) {
            *cost += VALUE_COST;
            escaped_nul = NULL;
        }
    }
    return NULL;
}

const cJSON *document_parse(const char *name, int64_t offset, const char *text, size_t size,
                            struct arena *scratch, struct error *err)
{
    size_t cost;
    const char *stop = survey(text, text + size, &cost);
    if (stop) {
        error_set(err, "%s: bad JSON at byte %" PRId64 ": a NUL character", name,
                  offset + (stop - text));
        return NULL;
    }
    struct parsed_document *tree = arena_alloc(scratch, 1, sizeof *tree, err);
    if (!tree || !budget_charge(scratch->budget, cost, err))
        return NULL;
    stop = text;
    errno = 0;
    *tree = (struct parsed_document){cJSON_ParseWithLengthOpts(text, size + 1, &stop, true),
                                     scratch->budget, cost};
    bool has_room = tree->root || errno != ENOMEM || error_set(err, "%s: out of memory", name);
    if (!arena_defer(scratch, release, tree, err) || !has_room)
        return NULL;
    if (cJSON_IsObject(tree->root))
        return tree->root;
    error_set(err, "%s: bad JSON at byte %" PRId64 ": %s", name,
              offset + (tree->root ? 0 : stop - text),
              tree->root ? "expected an object" : "a syntax error");
    return NULL;
}

static bool is_same_key(const void *a, const void *b)
{
    return strcmp(a, b) == 0;
}

bool document_find_repeated_key(const cJSON *object, struct arena *scratch, const char **key,
                                struct error *err)
{
    struct table keys = {0};
    *key = NULL;
    for (const cJSON *item = object->child; item && item->string && !*key; item = item->next) {
        uint64_t hash = table_hash(0, item->string, strlen(item->string));
        *key = table_find(&keys, hash, is_same_key, item->string);
        if (!*key && !table_add(&keys, scratch, hash, item->string, err))
            return false;
    }
    return true;
}

const char *document_text(struct arena *arena, const cJSON *item, struct error *err)
{
    char *printed = cJSON_IsString(item) ? NULL : cJSON_PrintUnformatted(item);
    const char *text = printed ? printed : cJSON_GetStringValue(item);
    if (text)
        text = arena_copy(arena, text, strlen(text), err);
    else
        error_set(err, "out of memory");
    cJSON_free(printed);
    return text;
}
