/* Naming the tensors of a result, and refusing what an archive cannot hold. */
#include "io/bundle.h"

#include "base/utf8.h"
#include "tensor/item_key.h"

#define TOTAL_SIZE_MAX (INT64_C(1) << 62)

static const struct {
    const char *what, *hint;
} refusals[] = {
    [RESULT_RAGGED] = {"is ragged or has missing values",
                       "dense(x) pads the lists, and fill_none(x, 0) replaces what is missing"},
    [RESULT_LIST] = {"is a list whose items make no such tensor",
                     "dense(x) pads unequal items, and fill_none(x, 0) replaces nulls; or give "
                     "each item a name of its own"},
    [RESULT_RECORD] = {"is a record", "give its fields names of their own, as in {\"a.b\": x.a.b}, "
                                      "or put {} in the path for one file each"},
    [RESULT_STRING] = {"is a string", "--to json keeps strings"},
    [RESULT_NULL] = {"is null", "fill_none(x, 0) replaces it, and --to json keeps it"},
};

bool bundle_refuse(const char *name, const char *format, const struct result *part,
                   struct error *err)
{
    if (part->dictionary) {
        error_set(err, "%s: the format %s holds %s, and '%s' is text", name, format,
                  part->nesting ? "nothing missing" : "numbers",
                  part->key ? part->key : "the result");
        return error_hint(err, part->nesting ? "fill_none(x, \"\") replaces what is missing"
                                             : "CSV, JSON, .npy and .npz hold text");
    }
    error_set(err, "%s: the format %s holds dense tensors, and '%s' %s", name, format,
              part->key ? part->key : "the result", refusals[part->kind].what);
    return error_hint(err, "%s", refusals[part->kind].hint);
}

bool bundle_count(const struct output *output, const struct result *tensor, int64_t *size,
                  struct error *err)
{
    if (dump_size(tensor) >= TOTAL_SIZE_MAX - *size)
        return error_set(err, "%s: the tensors are too large for a file", output->name);
    *size += dump_size(tensor);
    return true;
}

static bool check_part(const char *name, const char *format, const struct result *part,
                       struct error *err)
{
    const char *key = part->key;
    if (part->kind != RESULT_TENSOR)
        return bundle_refuse(name, format, part, err);
    return utf8_is_valid(key) ||
           error_set(err, "%s: the format %s needs names in UTF-8, and '%s' is not", name, format,
                     key);
}

static bool spell_out(struct producer *producer, struct result *part, struct error *err)
{
    struct result text = *part;
    bool is_done = producer->characters(producer, &text, part, err);
    part->key = text.key;
    part->dictionary = text.dictionary;
    return is_done;
}

bool bundle_collect(const struct output *output, const struct result *result,
                    struct producer *producer, const char *format, struct arena *arena,
                    struct bundle *bundle, struct error *err)
{
    bool has_parts =
        (result->kind == RESULT_LIST && !result->dictionary) || result->kind == RESULT_RECORD;
    *bundle = (struct bundle){.count = has_parts ? (size_t)result->count : 1};
    if (!(bundle->tensors = arena_alloc(arena, bundle->count, sizeof *bundle->tensors, err)))
        return false;
    for (size_t i = 0; i < bundle->count; i++) {
        struct result *part = &bundle->tensors[i];
        *part = *result;
        if (has_parts && !producer->item(producer, result, (int64_t)i, part, err))
            return false;
        if (result->kind != RESULT_RECORD)
            part->key = item_key(arena, i, err);
        if (part->dictionary && !part->nesting && strcmp(format, "npz") == 0 &&
            !spell_out(producer, part, err))
            return false;
        if (!part->key || !check_part(output->name, format, part, err) ||
            !bundle_count(output, part, &bundle->size, err))
            return false;
    }
    return true;
}
