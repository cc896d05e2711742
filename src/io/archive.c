/* The record of a file that holds named tensors. */
#include "io/archive.h"

bool archive_begin(struct archive *archive, struct input *input, size_t count, struct error *err)
{
    *archive = (struct archive){.input = input, .record.kind = DATA_RECORD};
    archive->record.items = arena_alloc(input->arena, count, sizeof *archive->record.items, err);
    return archive->record.items != NULL;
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

bool archive_wants(const struct archive *archive, const char *key)
{
    return input_request_matches(&archive->input->request, key);
}

const char *archive_name(struct arena *arena, const char *name, const char *key, struct error *err)
{
    char *joined = arena_alloc(arena, strlen(name) + sizeof "#" + strlen(key), 1, err);
    if (joined)
        stpcpy(stpcpy(stpcpy(joined, name), "#"), key);
    return joined;
}

bool archive_refuse(struct arena *arena, struct data *item, enum refusal refusal, struct error *err)
{
    *item = (struct data){DATA_UNUSABLE, item->key, .is_damaged = refusal == REFUSED_DAMAGE,
                          .reason = arena_copy(arena, err->message, strlen(err->message), err)};
    if (!item->reason ||
        (*err->hint && !(item->hint = arena_copy(arena, err->hint, strlen(err->hint), err))))
        return false;
    *err->message = *err->hint = '\0';
    return true;
}
