/* The record of a file that holds named tensors. */
#include "io/archive.h"

bool archive_begin(struct archive *archive, struct input *input, size_t count, struct error *err)
{
    *archive = (struct archive){.input = input, .record.kind = DATA_RECORD};
    archive->record.items = arena_alloc(input->arena, count, sizeof *archive->record.items, err);
    return archive->record.items != NULL;
}

bool archive_adopt(struct archive *archive, struct input *input, const struct data *record,
                   struct error *err)
{
    *archive = (struct archive){input, .record = *record};
    for (struct data *item = record->items; item < record->items + record->count; item++) {
        if (archive_find(archive, item->key))
            return error_set(err, "%s: corrupt: the name '%s' comes twice", input->name, item->key);
        if (!table_add(&archive->keys, input->arena, table_hash(0, item->key, strlen(item->key)),
                       item, err))
            return false;
    }
    return true;
}

static bool has_key(const void *item, const void *key)
{
    return strcmp(((const struct data *)item)->key, key) == 0;
}

struct data *archive_find(const struct archive *archive, const char *key)
{
    return table_find(&archive->keys, table_hash(0, key, strlen(key)), has_key, key);
}

struct data *archive_add(struct archive *archive, const char *key, struct error *err)
{
    struct arena *arena = archive->input->arena;
    struct data *item = &archive->record.items[archive->record.count++];
    size_t length = strlen(key);
    *item = (struct data){DATA_NULL, .key = arena_copy(arena, key, length, err)};
    return item->key && table_add(&archive->keys, arena, table_hash(0, key, length), item, err)
               ? item
               : NULL;
}

const char *archive_name(struct arena *arena, const char *name, const char *key, struct error *err)
{
    return arena_print(arena, err, "%s#%s", name, key);
}
