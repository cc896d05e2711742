/* Spelling metadata, and merging an input's with that of the options. */
#include "cli/metadata.h"

#include "cli/object.h"
#include "io/json/document.h"
#include "tensor/dtypes.h"

/* The part of a dense tensor from `axis` on, which begins at element `*next`. */
static cJSON *elements_json(const struct data *data, int axis, int64_t *next, struct error *err)
{
    if (axis < data->shape->rank) {
        cJSON *list = cJSON_CreateArray();
        for (int64_t i = 0; list && i < data->shape->extent[axis]; i++)
            list = object_append(list, NULL, elements_json(data, axis + 1, next, err));
        return list;
    }
    union {
        struct complex128 widest;
        int32_t code;
    } element;
    if (!source_read(data->source, (*next)++, 1, &element, err))
        return NULL;
    return data->dictionary ? object_create_text(data->dictionary->words[element.code])
                            : object_create_element(data->source->dtype, &element);
}

static cJSON *data_json(const struct data *data, int64_t most, struct error *err)
{
    struct error summary;
    if (data->kind == DATA_STRING)
        return object_create_text(data->text);
    if (data->kind == DATA_DENSE && data->source->count > most) {
        error_set(&summary, "%s %s", data->dictionary ? "text" : dtype_name(data->source->dtype),
                  shape_text(data->shape).text);
        return cJSON_CreateString(summary.message);
    }
    if (data->kind == DATA_DENSE)
        return !data->dictionary || dictionary_load(data->dictionary, err)
                   ? elements_json(data, 0, &(int64_t){0}, err)
                   : NULL;
    if (data->kind != DATA_LIST && data->kind != DATA_RECORD)
        return cJSON_CreateNull();
    cJSON *json = data->kind == DATA_LIST ? cJSON_CreateArray() : cJSON_CreateObject();
    for (size_t i = 0; json && i < data->count; i++)
        json = object_append(json, data->kind == DATA_RECORD ? data->items[i].key : NULL,
                             data_json(&data->items[i], most, err));
    return json;
}

cJSON *metadata_json(const struct metadata_entry *entry, int64_t most, struct error *err)
{
    struct error cause = {.message = "out of memory"};
    cJSON *json =
        entry->value ? data_json(entry->value, most, &cause) : object_create_text(entry->text);
    if (!json)
        *err = cause;
    return json;
}

const char *metadata_text(struct arena *arena, const struct metadata_entry *entry, int64_t most,
                          struct error *err)
{
    cJSON *json = entry->value ? metadata_json(entry, most, err) : NULL;
    if (!json)
        return entry->text;
    const char *text = document_text(arena, json, err);
    cJSON_Delete(json);
    return text;
}

const char *metadata_whole_text(struct arena *arena, const struct metadata_entry *entry,
                                struct error *err)
{
    return metadata_text(arena, entry, INT64_MAX, err);
}

bool metadata_check_format(const struct options *options, const struct format *format,
                           struct error *err)
{
    if (options->metadata.count == 0 || (format && format->holds_metadata))
        return true;
    error_set(err, "--meta needs an output that holds metadata");
    return error_hint(err, "write safetensors, HDF5 or WAV");
}

bool metadata_for_output(struct calculation *c, const struct format *format,
                         const struct metadata **metadata)
{
    static const struct metadata none;
    const struct metadata *given = &c->options->metadata;
    const struct metadata *carried = c->metadata && !c->options->no_meta ? c->metadata : &none;
    *metadata = NULL;
    if (!format->holds_metadata)
        return true;
    if (carried->problem)
        return error_set(c->cx.err, "%s", carried->problem) ||
               error_hint(c->cx.err, "--no-meta leaves it out of the output");
    struct metadata merged = {
        arena_alloc(c->cx.arena, carried->count + given->count, sizeof *merged.entries, c->cx.err),
        .count = carried->count};
    if (!merged.entries)
        return false;
    for (size_t i = 0; i < carried->count; i++)
        merged.entries[i] = carried->entries[i];
    for (size_t i = 0; i < given->count; i++) {
        size_t place = 0;
        while (place < merged.count &&
               strcmp(merged.entries[place].key, given->entries[i].key) != 0)
            place++;
        merged.entries[place] = given->entries[i];
        merged.count += place == merged.count;
    }
    return (*metadata = arena_copy(c->cx.arena, &merged, sizeof merged, c->cx.err)) != NULL;
}
