/* Typed values. */
#include "io/gguf/values.h"

#include <inttypes.h>

#include "base/sizes.h"
#include "io/archive.h"
#include "io/stored.h"
#include "io/words.h"

enum { TYPE_STRING = 8, TYPE_ARRAY = 9, NAME_SIZE_MAX = UINT16_MAX };

static const enum dtype dtypes[] = {DTYPE_U8,  DTYPE_I8,  DTYPE_U16,  DTYPE_I16,   DTYPE_U32,
                                    DTYPE_I32, DTYPE_F32, DTYPE_BOOL, DTYPE_COUNT, DTYPE_COUNT,
                                    DTYPE_U64, DTYPE_I64, DTYPE_F64};

const char *gguf_read_name(struct cursor *cursor, struct error *err)
{
    uint64_t size;
    if (!cursor_little(cursor, sizeof size, &size, err))
        return NULL;
    const char *name =
        size <= NAME_SIZE_MAX ? cursor_copy(cursor, cursor->medium.input->arena, size, err) : "";
    if (!name || strlen(name) == size)
        return name;
    error_set(err, "%s: corrupt: a name before byte %" PRId64 " is too long, or has a NUL",
              cursor->medium.name, cursor->at);
    return NULL;
}

struct gguf_strings {
    struct medium medium;
    int64_t start, end;
};

static bool read_strings(void *context, struct words *words, struct error *err)
{
    const struct gguf_strings *strings = context;
    struct cursor cursor = {strings->medium, "a string", strings->start, .end = strings->end};
    struct buffer text = {.budget = strings->medium.input->arena->budget};
    bool sound = true;
    for (uint64_t size; sound && cursor.at < cursor.end;)
        sound = cursor_little(&cursor, sizeof size, &size, err) &&
                cursor_expect(&cursor, 1, size, err) && buffer_reserve(&text, size, err) &&
                cursor_take(&cursor, text.bytes, size, err) &&
                words_add(words, text.bytes, size, err);
    buffer_free(&text);
    return sound;
}

static bool take_strings(struct cursor *cursor, const char *name, const struct shape *shape,
                         struct data *data, struct error *err)
{
    struct input *input = cursor->medium.input;
    struct gguf_strings model = {{name, .input = input}, .start = cursor->at};
    uint64_t size;
    for (int64_t left = shape_count(shape); left > 0; left--)
        if (!cursor_little(cursor, sizeof size, &size, err) || !cursor_skip(cursor, size, err))
            return false;
    model.end = cursor->at;
    struct gguf_strings *strings = arena_copy(input->arena, &model, sizeof model, err);
    return strings && (words_tensor(input, name, shape, read_strings, strings, data, err) ||
                       tree_refuse(input->arena, data, REFUSED_TYPE, err));
}

/* A float32 stays one, since as a Python float it would show digits that it never had. */
static bool take_number(struct cursor *cursor, const char *name, enum dtype dtype,
                        struct data *data, struct error *err)
{
    uint64_t bits;
    if (!cursor_little(cursor, dtype_size(dtype), &bits, err) ||
        !tree_number(cursor->medium.input->arena, name, dtype,
                     &(uint64_t){dtype == DTYPE_BOOL ? bits != 0 : bits}, data, err))
        return false;
    data->is_number = dtype != DTYPE_F32;
    return true;
}

static bool take_values(struct cursor *cursor, const struct tree_place *place, uint64_t type,
                        struct shape *shape, struct data *data, struct error *err);

static bool take_array(struct cursor *cursor, const struct tree_place *place, struct data *data,
                       struct error *err)
{
    struct arena *arena = cursor->medium.input->arena;
    uint64_t type, count;
    if (!cursor_little(cursor, sizeof(uint32_t), &type, err) ||
        !cursor_little(cursor, sizeof count, &count, err) || !cursor_expect(cursor, count, 1, err))
        return false;
    if (type != TYPE_ARRAY)
        return take_values(cursor, place, type, &(struct shape){1, {(int64_t)count}}, data, err);
    data->kind = DATA_LIST;
    for (size_t i = 0; i < count; i++) {
        struct tree_place below;
        struct data *item = tree_add(arena, data, NULL, err);
        if (!item || !tree_descend_to_item(arena, place, i, &below, err) ||
            !take_array(cursor, &below, item, err))
            return false;
    }
    return true;
}

static bool take_values(struct cursor *cursor, const struct tree_place *place, uint64_t type,
                        struct shape *shape, struct data *data, struct error *err)
{
    struct medium medium = {place->name, .input = cursor->medium.input};
    int64_t start = cursor->at;
    if (type >= COUNT_OF(dtypes))
        return error_set(err, "%s: corrupt: no value has the type %" PRIu64, place->name, type);
    if (type == TYPE_ARRAY)
        return take_array(cursor, place, data, err);
    if (type == TYPE_STRING)
        return take_strings(cursor, place->name, shape, data, err);
    if (shape->rank == 0)
        return take_number(cursor, place->name, dtypes[type], data, err);
    return cursor_skip(cursor, (uint64_t)shape->extent[0] * dtype_size(dtypes[type]), err) &&
           stored_tensor(&medium, start, (struct element_format){.dtype = dtypes[type]}, shape,
                         data, err);
}

bool gguf_read_metadata(struct cursor *cursor, uint64_t count, struct metadata *metadata,
                        struct error *err)
{
    struct input *input = cursor->medium.input;
    struct tree_place top = tree_top(input), place;
    struct archive keys;
    if (!cursor_expect(cursor, count, sizeof(uint64_t) + sizeof(uint32_t), err) ||
        !archive_begin(&keys, input, count, err))
        return false;
    for (uint64_t type; count > 0; count--) {
        const char *key = gguf_read_name(cursor, err);
        if (key && archive_find(&keys, key))
            return error_set(err, "%s: corrupt: the key '%s' comes twice", input->name, key);
        struct data *value = key ? archive_add(&keys, key, err) : NULL;
        if (!value || !tree_descend(input->arena, &top, key, &place, err) ||
            !cursor_little(cursor, sizeof(uint32_t), &type, err) ||
            !take_values(cursor, &place, type, &(struct shape){0}, value, err) ||
            !tree_note(input->arena, metadata, key, value, err))
            return false;
    }
    return true;
}
