/* The names of dtypes, and cJSON within the budget. */
#include "io/safetensors/header.h"

#include <errno.h>
#include <inttypes.h>

/* What cJSON allocates for a value, with its key, besides their text. */
enum { VALUE_COST = sizeof(cJSON) + 48 };

static const char *const dtype_names[DTYPE_COUNT] = {
    [DTYPE_BOOL] = "BOOL",
    [DTYPE_I8] = "I8",
    [DTYPE_I16] = "I16",
    [DTYPE_I32] = "I32",
    [DTYPE_I64] = "I64",
    [DTYPE_U8] = "U8",
    [DTYPE_U16] = "U16",
    [DTYPE_U32] = "U32",
    [DTYPE_U64] = "U64",
    [DTYPE_F16] = "F16",
    [DTYPE_BF16] = "BF16",
    [DTYPE_F32] = "F32",
    [DTYPE_F64] = "F64",
    [DTYPE_C64] = "C64",
    [DTYPE_E4M3FN] = "F8_E4M3",
    [DTYPE_E5M2] = "F8_E5M2",
    [DTYPE_E4M3FNUZ] = "F8_E4M3FNUZ",
    [DTYPE_E5M2FNUZ] = "F8_E5M2FNUZ",
    [DTYPE_E8M0] = "F8_E8M0",
    [DTYPE_E2M1] = "F4",
};

const char *header_dtype_name(enum dtype dtype)
{
    return dtype_names[dtype];
}

bool header_storage(const char *name, struct element_format *storage)
{
    for (enum dtype each = 0; each < DTYPE_COUNT; each++) {
        if (dtype_names[each] && strcmp(name, dtype_names[each]) == 0) {
            *storage = (struct element_format){each, .is_packed = each == DTYPE_E2M1};
            return true;
        }
    }
    return false;
}

struct header_tree {
    cJSON *root;
    struct budget *budget;
    size_t cost;
};

static void release(void *object)
{
    struct header_tree *tree = object;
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

const cJSON *header_parse(const char *name, int64_t offset, const char *text, size_t size,
                          struct arena *scratch, struct error *err)
{
    size_t cost;
    const char *stop = survey(text, text + size, &cost);
    if (stop) {
        error_set(err, "%s: bad JSON at byte %" PRId64 ": a NUL character", name,
                  offset + (stop - text));
        return NULL;
    }
    struct header_tree *tree = arena_alloc(scratch, 1, sizeof *tree, err);
    if (!tree || !budget_charge(scratch->budget, cost, err))
        return NULL;
    stop = text;
    errno = 0;
    *tree = (struct header_tree){cJSON_ParseWithLengthOpts(text, size + 1, &stop, true),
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
