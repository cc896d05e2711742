/* Reading an index: one record of the tensors in the shards that lie beside it. */
#include "io/shards.h"

#include <strings.h>

#include "io/archive.h"
#include "io/beside.h"
#include "io/detect.h"
#include "io/json/document.h"

#define INDEX_ENDING ".index.json"
#define WEIGHT_MAP "weight_map"

struct shard {
    const char *name;
    struct archive archive;
    struct data fault; /* DATA_UNUSABLE if it cannot be read */
};

struct index {
    struct input *input;
    struct arena scratch;
    struct table shards;
};

bool shards_names_index(const char *path)
{
    size_t length = strlen(path), rest = strlen(INDEX_ENDING);
    return length >= rest && strcasecmp(path + length - rest, INDEX_ENDING) == 0;
}

bool shards_is_index(struct input *input, bool *is_index, struct error *err)
{
    *is_index = false;
    if (!shards_names_index(input->request.path))
        return true;
    if (!input_load(input, err))
        return false;
    *is_index = strstr(input->held.bytes, "\"" WEIGHT_MAP "\"") != NULL;
    return true;
}

/* A safetensors shard may be a link to anywhere, as those of a partial download are. */
static bool read_shard(struct input *input, struct shard *shard, struct error *err)
{
    const char *path = beside_path(input, input->arena, shard->name, err);
    const struct format *format, *pt = format_by_name("pt");
    struct input *file;
    struct data found = {0};
    if (!path || !input_open_other(input, path, &file, err) ||
        !detect_signature(file, &format, err))
        return false;
    if (format == pt ? !beside_check(input, path, err) || !pt->read(file, &found, err)
                     : !format_by_name("safetensors")->read(file, &found, err))
        return false;
    return found.kind == DATA_RECORD ? archive_adopt(&shard->archive, file, &found, err)
                                     : error_set(err, "%s: the shard holds no named tensors", path);
}

static bool has_name(const void *shard, const void *name)
{
    return strcmp(((const struct shard *)shard)->name, name) == 0;
}

/* Reads it the first time. NULL with `err` set. */
static const struct shard *find_shard(struct index *index, const char *name, struct error *err)
{
    uint64_t hash = table_hash(0, name, strlen(name));
    struct shard *shard = table_find(&index->shards, hash, has_name, name);
    if (shard || !(shard = arena_alloc(&index->scratch, 1, sizeof *shard, err)))
        return shard;
    shard->name = name;
    return table_add(&index->shards, &index->scratch, hash, shard, err) &&
                   (read_shard(index->input, shard, err) ||
                    tree_refuse(index->input->arena, &shard->fault, REFUSED_DAMAGE, err))
               ? shard
               : NULL;
}

static bool add_tensor(struct index *index, const cJSON *entry, struct archive *archive,
                       struct error *err)
{
    const struct input *input = index->input;
    const char *key = entry->string, *name = cJSON_GetStringValue(entry);
    if (!name || !*name)
        return error_set(err, "%s: the " WEIGHT_MAP " names no shard for '%s'", input->name, key);
    if (strchr(name, '/'))
        return error_set(err, "%s: the shard '%s' has a '/', but must lie beside the index",
                         input->name, name);
    if (archive_find(archive, key))
        return error_set(err, "%s: duplicate key '%s' in the " WEIGHT_MAP, input->name, key);
    struct data *item = archive_add(archive, key, err);
    if (!item || !tree_wants(archive->input, key))
        return item != NULL;
    const struct shard *shard = find_shard(index, name, err);
    if (!shard)
        return false;
    if (!archive->record.metadata && shard->fault.kind != DATA_UNUSABLE)
        archive->record.metadata = shard->archive.record.metadata;
    const struct data *found =
        shard->fault.kind == DATA_UNUSABLE ? &shard->fault : archive_find(&shard->archive, key);
    if (!found) {
        error_set(err, "%s: the shard %s lacks the tensor '%s'", input->name, name, key);
        return tree_refuse(input->arena, item, REFUSED_DAMAGE, err);
    }
    key = item->key;
    *item = *found;
    item->key = key;
    return true;
}

static bool read_map(struct index *index, struct archive *archive, struct error *err)
{
    struct input *input = index->input;
    const cJSON *root =
        document_parse(input->name, 0, input->held.bytes, input->held.size, &index->scratch, err);
    if (!root)
        return false;
    const cJSON *map = cJSON_GetObjectItemCaseSensitive(root, WEIGHT_MAP);
    if (!cJSON_IsObject(map)) {
        error_set(err, "%s: not an index of shards: it needs an object '" WEIGHT_MAP "'",
                  input->name);
        return error_hint(err, "to read it as JSON, add --from json");
    }
    if (!archive_begin(archive, input, (size_t)cJSON_GetArraySize(map), err))
        return false;
    for (const cJSON *entry = map->child; entry; entry = entry->next)
        if (!add_tensor(index, entry, archive, err))
            return false;
    return true;
}

bool shards_read(struct input *input, struct data *data, struct error *err)
{
    struct index index = {.input = input, .scratch.budget = input->arena->budget};
    struct archive archive = {0};
    bool read = input_load(input, err) && read_map(&index, &archive, err);
    *data = archive.record;
    arena_release(&index.scratch);
    input_unload(input);
    return read;
}
