/* Reading __metadata__, an object of strings. Some writers put numbers or objects there, which are
 * kept as their JSON. What is wrong with it blocks no tensor. */
#include <string.h>

#include "io/safetensors/header.h"

static bool has_escaped_nul(const char *text)
{
    for (; (text = strchr(text, '\\')); text += strlen("\\\\"))
        if (strncmp(text, "\\u0000", strlen("\\u0000")) == 0)
            return true;
    return false;
}

static bool refuse(struct input *input, struct metadata *metadata, const char *problem,
                   struct error *err)
{
    struct error why;
    error_set(&why, "%s: its " HEADER_METADATA " %s", input->name, problem);
    *metadata = (struct metadata){
        .problem = arena_copy(input->arena, why.message, strlen(why.message), err)};
    return metadata->problem != NULL;
}

static bool read_entries(struct input *input, const cJSON *object, struct metadata *metadata,
                         struct arena *scratch, struct error *err)
{
    const char *repeated;
    if (!document_find_repeated_key(object, scratch, &repeated, err))
        return false;
    if (repeated)
        return refuse(input, metadata, "has a duplicate key", err);
    metadata->entries = arena_alloc(input->arena, (size_t)cJSON_GetArraySize(object),
                                    sizeof *metadata->entries, err);
    for (const cJSON *item = object->child; metadata->entries && item; item = item->next) {
        struct metadata_entry *entry = &metadata->entries[metadata->count++];
        if (!(entry->key = arena_copy(input->arena, item->string, strlen(item->string), err)) ||
            !(entry->text = document_text(input->arena, item, err)))
            return false;
    }
    return metadata->entries != NULL;
}

bool header_read_metadata(struct input *input, const cJSON *header, const char *text,
                          const struct metadata **metadata, struct error *err)
{
    const cJSON *object = cJSON_GetObjectItemCaseSensitive(header, HEADER_METADATA);
    *metadata = NULL;
    if (!object || cJSON_IsNull(object) || (cJSON_IsObject(object) && !object->child))
        return true;
    struct metadata *found = arena_alloc(input->arena, 1, sizeof *found, err);
    if (!(*metadata = found))
        return false;
    if (!cJSON_IsObject(object))
        return refuse(input, found, "is not an object", err);
    /* cJSON would cut the text there. */
    if (has_escaped_nul(text))
        return refuse(input, found, "holds a NUL character", err);
    struct arena scratch = {.budget = input->arena->budget};
    bool read = read_entries(input, object, found, &scratch, err);
    arena_release(&scratch);
    return read;
}
