/* Writing safetensors. The header keeps the order of the result. The elements go from the widest
 * dtype to the narrowest, which aligns every tensor without a hole. */
#include <inttypes.h>
#include <stdio.h>

#include "io/bundle.h"
#include "io/safetensors/header.h"
#include "io/safetensors/safetensors.h"
#include "tensor/dtypes.h"

enum {
    WIDEST = sizeof(uint64_t), /* element, and so the alignment of the header's end */
    ESCAPE_SIZE = sizeof "\\u0000" - 1,
    ENTRY_ROOM = 1024 /* for all of an entry but its key */
};

static bool check_tensor(const char *name, const struct result *tensor, struct error *err)
{
    if (!header_dtype_name(tensor->dtype)) {
        error_set(err, "%s: the format safetensors has no %s, the dtype of '%s'", name,
                  dtype_name(tensor->dtype), tensor->key);
        return error_hint(err, "cast it with c64(x), or write .npz");
    }
    return strcmp(tensor->key, HEADER_METADATA) != 0 ||
           error_set(err, "%s: the format safetensors reserves the name " HEADER_METADATA, name);
}

static bool fail_long_header(const char *name, struct error *err)
{
    return error_set(err, "%s: the safetensors header would be over the limit of 100 MB", name);
}

/* cJSON writes only the key, because it would give large sizes an exponent. */
static bool append_entry(struct buffer *header, const char *name, const struct result *tensor,
                         int64_t start, struct error *err)
{
    if (header->size + strlen(tensor->key) > HEADER_SIZE_MAX)
        return fail_long_header(name, err);
    size_t room = strlen(tensor->key) * ESCAPE_SIZE + ENTRY_ROOM;
    if (!buffer_reserve(header, room, err))
        return false;
    char *at = header->bytes + header->size;
    cJSON key = {.type = cJSON_String, .valuestring = (char *)tensor->key};
    if (!cJSON_PrintPreallocated(&key, at, (int)room, false))
        return fail_long_header(name, err);
    at += strlen(at);
    at += sprintf(at, ":{\"dtype\":\"%s\",\"shape\":[", header_dtype_name(tensor->dtype));
    for (int axis = 0; axis < tensor->shape.rank; axis++)
        at += sprintf(at, "%s%" PRId64, axis ? "," : "", tensor->shape.extent[axis]);
    at += sprintf(at, "],\"data_offsets\":[%" PRId64 ",%" PRId64 "]}", start,
                  start + dump_size(tensor));
    header->size = (size_t)(at - header->bytes);
    return true;
}

static bool make_header(struct buffer *header, const char *name, const struct bundle *bundle,
                        struct error *err)
{
    int64_t next[WIDEST + 1] = {0}; /* where the next tensor of each element size starts */
    for (size_t i = 0; i < bundle->count; i++) {
        const struct result *tensor = &bundle->tensors[i];
        if (!check_tensor(name, tensor, err))
            return false;
        for (size_t narrower = 1; narrower < dtype_size(tensor->dtype); narrower *= 2)
            next[narrower] += dump_size(tensor);
    }
    if (!buffer_append(header, "{", 1, err))
        return false;
    for (size_t i = 0; i < bundle->count; i++) {
        const struct result *tensor = &bundle->tensors[i];
        int64_t *start = &next[dtype_size(tensor->dtype)];
        if (!buffer_append(header, ",", i > 0, err) ||
            !append_entry(header, name, tensor, *start, err))
            return false;
        *start += dump_size(tensor);
    }
    return buffer_append(header, "}       ", WIDEST - header->size % WIDEST, err) &&
           (header->size <= HEADER_SIZE_MAX || fail_long_header(name, err));
}

static bool write_file(struct output *output, const struct buffer *header,
                       const struct bundle *bundle, struct producer *producer, struct error *err)
{
    uint64_t length = htole64(header->size);
    if (!output_allocate(output, HEADER_START + (int64_t)header->size + bundle->size, err) ||
        !output_write(output, &length, sizeof length, err) ||
        !output_write(output, header->bytes, header->size, err))
        return false;
    for (size_t size = WIDEST; size > 0; size /= 2)
        for (size_t i = 0; i < bundle->count; i++)
            if (dtype_size(bundle->tensors[i].dtype) == size &&
                !dump_tensor(output, &bundle->tensors[i], producer, err))
                return false;
    return true;
}

bool safetensors_write(struct output *output, const struct result *result,
                       const struct writing *writing, struct error *err)
{
    struct arena scratch = {.budget = output->arena->budget};
    struct buffer header = {.budget = scratch.budget};
    struct bundle bundle;
    bool written =
        bundle_collect(output, result, writing->producer, "safetensors", &scratch, &bundle, err) &&
        make_header(&header, output->name, &bundle, err) &&
        write_file(output, &header, &bundle, writing->producer, err);
    buffer_free(&header);
    arena_release(&scratch);
    return written;
}
