/* The parts of data trees. */
#include "io/tree.h"

#include <stdio.h>

bool tree_tensor(struct arena *arena, const char *name, enum dtype dtype, const struct shape *shape,
                 const void *elements, struct data *data, struct error *err)
{
    static const struct shape scalar;
    struct source source = {name, dtype, shape_count(shape), .memory = elements};
    *data = (struct data){DATA_DENSE, data->key, .is_binary = true};
    return (data->source = arena_copy(arena, &source, sizeof source, err)) &&
           (data->shape = shape->rank ? arena_copy(arena, shape, sizeof *shape, err) : &scalar);
}

bool tree_number(struct arena *arena, const char *name, enum dtype dtype, const void *element,
                 struct data *data, struct error *err)
{
    if (!(element = arena_copy(arena, element, dtype_size(dtype), err)) ||
        !tree_tensor(arena, name, dtype, &(struct shape){0}, element, data, err))
        return false;
    data->is_number = true;
    return true;
}

bool tree_string(struct arena *arena, const char *name, const char *bytes, size_t size,
                 struct data *data, struct error *err)
{
    if (memchr(bytes, '\0', size))
        return tree_refuse_type(arena, name, "text with a NUL character", data, err);
    *data = (struct data){DATA_STRING, data->key, .text = arena_copy(arena, bytes, size, err)};
    return data->text != NULL;
}

struct data *tree_add(struct arena *arena, struct data *parent, const char *key, struct error *err)
{
    struct data *items = arena_grow(arena, parent->items, parent->count, sizeof *items, err);
    if (!items || (key && !(key = arena_copy(arena, key, strlen(key), err))))
        return NULL;
    parent->items = items;
    items[parent->count] = (struct data){DATA_NULL, .key = key};
    return &items[parent->count++];
}

struct data *tree_find(const struct data *record, const char *key)
{
    for (size_t i = 0; record->kind == DATA_RECORD && i < record->count; i++)
        if (strcmp(record->items[i].key, key) == 0)
            return &record->items[i];
    return NULL;
}

bool tree_note(struct arena *arena, struct metadata *metadata, const char *key,
               const struct data *value, struct error *err)
{
    struct metadata_entry entry = {arena_copy(arena, key, strlen(key), err), .text = value->text};
    struct metadata_entry *entries =
        arena_grow(arena, metadata->entries, metadata->count, sizeof entry, err);
    if (!entry.key || !entries ||
        (value->kind != DATA_STRING &&
         !(entry.value = arena_copy(arena, value, sizeof *value, err))))
        return false;
    metadata->entries = entries;
    entries[metadata->count++] = entry;
    return true;
}

const struct metadata_entry *tree_find_note(const struct metadata *metadata, const char *key)
{
    for (size_t i = 0; metadata && i < metadata->count; i++)
        if (strcmp(metadata->entries[i].key, key) == 0)
            return &metadata->entries[i];
    return NULL;
}

bool tree_descend(struct arena *arena, const struct tree_place *place, const char *key,
                  struct tree_place *below, struct error *err)
{
    if (place->depth == TREE_DEPTH_MAX)
        return error_set(err, "%.300s: its parts nest deeper than the limit of %d", place->name,
                         TREE_DEPTH_MAX);
    size_t start = place->depth ? (size_t)(place->path - place->name) : strlen(place->name) + 1;
    char *name = arena_print(arena, err, "%s%c%s", place->name, place->depth ? '/' : '#', key);
    if (name)
        *below = (struct tree_place){name, name + start, place->depth + 1};
    return name != NULL;
}

bool tree_descend_to_item(struct arena *arena, const struct tree_place *place, size_t index,
                          struct tree_place *below, struct error *err)
{
    char key[sizeof "18446744073709551615"];
    snprintf(key, sizeof key, "%zu", index);
    return tree_descend(arena, place, key, below, err);
}

static bool lies_within(const char *path, const char *outer)
{
    size_t length = strlen(outer);
    return strncmp(path, outer, length) == 0 && (!path[length] || path[length] == '/');
}

bool tree_wants(const struct input *input, const char *path)
{
    const struct input_request *request = &input->request;
    if (input_request_matches(request, path))
        return true;
    const char *member = request->member + (*request->member == '/' && *path != '/');
    return lies_within(member, path) || lies_within(path, member) ||
           (input_request_has_pattern(request) && (strchr(member, '/') || strchr(path, '/')));
}

bool tree_refuse(struct arena *arena, struct data *item, enum refusal refusal, struct error *err)
{
    *item = (struct data){DATA_UNUSABLE, item->key, .is_damaged = refusal == REFUSED_DAMAGE,
                          .reason = arena_copy(arena, err->message, strlen(err->message), err)};
    if (!item->reason ||
        (*err->hint && !(item->hint = arena_copy(arena, err->hint, strlen(err->hint), err))))
        return false;
    *err->message = *err->hint = '\0';
    return true;
}

bool tree_refuse_type(struct arena *arena, const char *name, const char *what, struct data *item,
                      struct error *err)
{
    error_set(err, "%s is %s, which is not read", name, what);
    return tree_refuse(arena, item, REFUSED_TYPE, err);
}
