/* Writing safetensors. The header keeps the order of the result. The elements go from the widest
 * dtype to the narrowest, which aligns every tensor without a hole. */
#include <inttypes.h>
#include <stdio.h>

#include "base/utf8.h"
#include "io/bundle.h"
#include "io/safetensors/header.h"
#include "io/safetensors/pack.h"
#include "io/safetensors/safetensors.h"
#include "tensor/dtypes.h"

enum {
    WIDEST = sizeof(uint64_t), /* element, and so the alignment of the header's end */
    ESCAPE_SIZE = sizeof "\\u0000" - 1,
    ENTRY_ROOM = 1024 /* for all of an entry but its key */
};

static int64_t size_in_file(const struct result *tensor)
{
    return dump_size(tensor) / (tensor->dtype == DTYPE_E2M1 ? 2 : 1);
}

static bool check_tensor(const char *name, const struct result *tensor, struct error *err)
{
    if (!header_dtype_name(tensor->dtype)) {
        error_set(err, "%s: the format safetensors has no %s, the dtype of '%s'", name,
                  dtype_name(tensor->dtype), tensor->key);
        return error_hint(err, "cast it with c64(x), or write .npz");
    }
    if (tensor->dtype == DTYPE_E2M1 && dump_size(tensor) % 2 != 0)
        return error_set(
            err,
            "%s: safetensors packs float4_e2m1fn in pairs, and '%s' has an odd number of elements",
            name, tensor->key);
    return strcmp(tensor->key, HEADER_METADATA) != 0 ||
           error_set(err, "%s: the format safetensors reserves the name " HEADER_METADATA, name);
}

static bool fail_long_header(const char *name, struct error *err)
{
    return error_set(err, "%s: the safetensors header would be over the limit of 100 MB", name);
}

/* Appends `before` and a JSON string, and leaves ENTRY_ROOM after them. */
static bool append_string(struct buffer *header, const char *name, const char *before,
                          const char *text, struct error *err)
{
    if (header->size + strlen(text) > HEADER_SIZE_MAX)
        return fail_long_header(name, err);
    size_t room = strlen(text) * ESCAPE_SIZE + ENTRY_ROOM;
    if (!buffer_append(header, before, strlen(before), err) || !buffer_reserve(header, room, err))
        return false;
    cJSON string = {.type = cJSON_String, .valuestring = (char *)text};
    if (!cJSON_PrintPreallocated(&string, header->bytes + header->size, (int)room, false))
        return fail_long_header(name, err);
    header->size += strlen(header->bytes + header->size);
    return true;
}

static bool append_metadata(struct buffer *header, const char *name, const struct writing *writing,
                            struct error *err)
{
    const struct metadata *metadata = writing->metadata;
    for (size_t i = 0; i < metadata->count; i++) {
        struct metadata_entry entry = metadata->entries[i];
        if (entry.value && !(entry.text = writing->spell(writing->arena, &entry, err)))
            return false;
        if (!utf8_is_valid(entry.key) || !utf8_is_valid(entry.text))
            return error_set(err, "%s: the metadata '%s' is not UTF-8", name, entry.key) ||
                   error_hint(err, "--no-meta leaves out that of the inputs");
        if (!append_string(header, name, i > 0 ? "," : "\"" HEADER_METADATA "\":{", entry.key,
                           err) ||
            !append_string(header, name, ":", entry.text, err))
            return false;
    }
    return buffer_append(header, "}", metadata->count > 0, err);
}

/* cJSON writes only the key, because it would give large sizes an exponent. */
static bool append_entry(struct buffer *header, const char *name, const struct result *tensor,
                         int64_t start, struct error *err)
{
    if (!append_string(header, name, header->size > strlen("{") ? "," : "", tensor->key, err))
        return false;
    char *at = header->bytes + header->size;
    at += sprintf(at, ":{\"dtype\":\"%s\",\"shape\":[", header_dtype_name(tensor->dtype));
    for (int axis = 0; axis < tensor->shape.rank; axis++)
        at += sprintf(at, "%s%" PRId64, axis ? "," : "", tensor->shape.extent[axis]);
    at += sprintf(at, "],\"data_offsets\":[%" PRId64 ",%" PRId64 "]}", start,
                  start + size_in_file(tensor));
    header->size = (size_t)(at - header->bytes);
    return true;
}

static bool make_header(struct buffer *header, const char *name, const struct bundle *bundle,
                        const struct writing *writing, struct error *err)
{
    int64_t next[WIDEST + 1] = {0}; /* where the next tensor of each element size starts */
    for (size_t i = 0; i < bundle->count; i++) {
        const struct result *tensor = &bundle->tensors[i];
        if (!check_tensor(name, tensor, err))
            return false;
        for (size_t narrower = 1; narrower < dtype_size(tensor->dtype); narrower *= 2)
            next[narrower] += dump_size(tensor);
    }
    if (!buffer_append(header, "{", 1, err) ||
        (writing->metadata && !append_metadata(header, name, writing, err)))
        return false;
    for (size_t i = 0; i < bundle->count; i++) {
        const struct result *tensor = &bundle->tensors[i];
        int64_t *start = &next[dtype_size(tensor->dtype)];
        if (!append_entry(header, name, tensor, *start, err))
            return false;
        *start += size_in_file(tensor);
    }
    return buffer_append(header, "}       ", WIDEST - header->size % WIDEST, err) &&
           (header->size <= HEADER_SIZE_MAX || fail_long_header(name, err));
}

static bool write_file(struct output *output, const struct buffer *header,
                       const struct bundle *bundle, struct producer *producer,
                       struct arena *scratch, struct error *err)
{
    uint64_t length = htole64(header->size);
    int64_t total = HEADER_START + (int64_t)header->size;
    for (size_t i = 0; i < bundle->count; i++)
        total += size_in_file(&bundle->tensors[i]);
    if (!output_allocate(output, total, err) ||
        !output_write(output, &length, sizeof length, err) ||
        !output_write(output, header->bytes, header->size, err))
        return false;
    struct pouring *later = arena_alloc(scratch, bundle->count, sizeof *later, err);
    size_t count = 0;
    for (size_t size = WIDEST; later && size > 0; size /= 2) {
        for (const struct result *tensor = bundle->tensors;
             tensor < bundle->tensors + bundle->count; tensor++)
            if (dtype_size(tensor->dtype) == size &&
                !(tensor->dtype == DTYPE_E2M1 ? pack_tensor(output, tensor, producer, err)
                  : dump_can_wait(output, tensor)
                      ? dump_later(output, tensor, scratch, &later[count++], err)
                      : dump_tensor(output, tensor, producer, err)))
                return false;
    }
    return later && producer->pour(producer, later, count, err);
}

bool safetensors_write(struct output *output, const struct result *result,
                       const struct writing *writing, struct error *err)
{
    struct arena scratch = {.budget = output->arena->budget};
    struct buffer header = {.budget = scratch.budget};
    struct bundle bundle;
    bool written =
        bundle_collect(output, result, writing->producer, "safetensors", &scratch, &bundle, err) &&
        make_header(&header, output->name, &bundle, writing, err) &&
        write_file(output, &header, &bundle, writing->producer, &scratch, err);
    buffer_free(&header);
    arena_release(&scratch);
    return written;
}
