/* Reading the header of a file, and of the others if it is the first of a split model. */
#include <inttypes.h>
#include <stdio.h>

#include "base/sizes.h"
#include "io/archive.h"
#include "io/beside.h"
#include "io/gguf/gguf.h"
#include "io/gguf/quantised.h"
#include "io/gguf/values.h"
#include "io/stored.h"

enum {
    VERSION_MIN = 2,
    VERSION_MAX = 3,
    DEFAULT_ALIGNMENT = 32,
    ENTRY_SIZE_MIN = 24, /* of a tensor in the header */
    PARTS_MAX = 99999
};

#define PART_ENDING "-%05d-of-%05d.gguf"

struct gguf_file {
    struct cursor cursor;
    struct metadata *metadata;
    uint64_t count;
    int64_t list_start, data_start;
};

struct gguf_entry {
    const char *key;
    struct shape shape;
    uint64_t type, offset;
};

static int64_t integer_noted(const struct metadata *metadata, const char *key, int64_t otherwise)
{
    const struct metadata_entry *entry = tree_find_note(metadata, key);
    const struct source *source =
        entry && entry->value && entry->value->is_number ? entry->value->source : NULL;
    int64_t integer = 0;
    if (!source || !dtype_is_integer(source->dtype))
        return otherwise;
    memcpy(&integer, source->memory, dtype_size(source->dtype));
    return integer;
}

/* The file lists the extents from the fastest to the slowest. */
static bool read_entry(struct cursor *cursor, struct gguf_entry *entry, struct error *err)
{
    struct shape reversed = {0};
    uint64_t rank, extent;
    if (!(entry->key = gguf_read_name(cursor, err)) ||
        !cursor_little(cursor, sizeof(uint32_t), &rank, err))
        return false;
    for (; rank > 0; rank--)
        if (!cursor_little(cursor, sizeof extent, &extent, err) ||
            !stored_add_axis(cursor->medium.name, &reversed, extent, err))
            return false;
    entry->shape = shape_reversed(&reversed);
    return cursor_little(cursor, sizeof(uint32_t), &entry->type, err) &&
           cursor_little(cursor, sizeof entry->offset, &entry->offset, err);
}

static bool check_version(struct cursor *cursor, struct error *err)
{
    const char *name = cursor->medium.name;
    char magic[sizeof "GGUF" - 1];
    uint64_t version;
    if (!cursor_take(cursor, magic, sizeof magic, err) ||
        !cursor_little(cursor, sizeof(uint32_t), &version, err))
        return false;
    if (memcmp(magic, "GGUF", sizeof magic) != 0)
        return error_set(err, "%s: not a GGUF file: it does not begin with GGUF", name);
    if (version > UINT16_MAX && version % (UINT16_MAX + 1) == 0)
        return error_set(err, "%s: big-endian GGUF is not read", name);
    return (version >= VERSION_MIN && version <= VERSION_MAX) ||
           error_set(err, "%s: GGUF version %" PRIu64 " is not read, only 2 and 3", name, version);
}

static bool read_header(struct input *input, struct gguf_file *file, struct error *err)
{
    struct cursor *cursor = &file->cursor;
    uint64_t keys;
    struct gguf_entry entry;
    *cursor = (struct cursor){{input->name, .input = input}, "the GGUF header", .end = input->size};
    if (!(file->metadata = arena_alloc(input->arena, 1, sizeof *file->metadata, err)) ||
        !check_version(cursor, err) ||
        !cursor_little(cursor, sizeof file->count, &file->count, err) ||
        !cursor_little(cursor, sizeof keys, &keys, err) ||
        !gguf_read_metadata(cursor, keys, file->metadata, err) ||
        !cursor_expect(cursor, file->count, ENTRY_SIZE_MIN, err))
        return false;
    file->list_start = cursor->at;
    for (uint64_t i = 0; i < file->count; i++)
        if (!read_entry(cursor, &entry, err))
            return false;
    int64_t alignment = integer_noted(file->metadata, "general.alignment", DEFAULT_ALIGNMENT);
    if (alignment <= 0 || alignment > UINT32_MAX || (alignment & (alignment - 1)) != 0)
        return error_set(err, "%s: corrupt: general.alignment is no power of two", input->name);
    file->data_start = size_divide_up(cursor->at, alignment) * alignment;
    return true;
}

static bool make_tensor(const struct gguf_file *file, const struct gguf_entry *entry,
                        struct data *item, struct error *err)
{
    struct input *input = file->cursor.medium.input;
    struct medium medium = {archive_name(input->arena, input->name, entry->key, err),
                            .input = input};
    const struct gguf_type *type = gguf_type_of(entry->type);
    const struct shape *shape = &entry->shape;
    if (!medium.name)
        return false;
    if (type && (shape->rank ? shape->extent[shape->rank - 1] : 1) % type->block != 0)
        return error_set(err, "%s: corrupt: a row of the shape %s is no whole number of %s blocks",
                         medium.name, shape_text(shape).text, type->name);
    int64_t size = type ? shape_count(shape) / type->block * type->size : 0,
            room = size_max(0, input->size - file->data_start);
    if (size > 0 && (entry->offset > (uint64_t)room || size > room - (int64_t)entry->offset))
        return error_set(
            err, "%s: truncated: its %" PRId64 " bytes do not lie within the file's %" PRId64,
            medium.name, size, input->size);
    if (!type || (type->block > 1 && !type->unpack)) {
        error_set(err, "%s has the GGUF type %s (%" PRIu64 "), which is not read", medium.name,
                  type ? type->name : "of the number", entry->type);
        return tree_refuse(input->arena, item, REFUSED_TYPE, err);
    }
    if (size == 0)
        return tree_tensor(input->arena, medium.name, type->unpack ? DTYPE_F32 : type->dtype, shape,
                           "", item, err);
    int64_t offset = file->data_start + (int64_t)entry->offset;
    return type->unpack
               ? quantised_tensor(&medium, offset, type, shape, item, err)
               : stored_tensor(&medium, offset, (struct element_format){.dtype = type->dtype},
                               shape, item, err);
}

static bool add_tensors(struct gguf_file *file, struct data *record, struct error *err)
{
    struct arena *arena = file->cursor.medium.input->arena;
    file->cursor.at = file->list_start;
    for (uint64_t i = 0; i < file->count; i++) {
        struct gguf_entry entry;
        struct data *item =
            read_entry(&file->cursor, &entry, err) ? tree_add(arena, record, entry.key, err) : NULL;
        if (!item || !make_tensor(file, &entry, item, err))
            return false;
    }
    return true;
}

/* The parts differ only in the number near the end of their names. */
static bool add_part(struct input *first, int number, int count, struct data *record,
                     struct error *err)
{
    const char *path = first->request.path,
               *base = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    char ending[sizeof PART_ENDING + 2 * sizeof "-2147483648"];
    int stem = (int)strlen(base) - snprintf(ending, sizeof ending, PART_ENDING, 1, count);
    if (stem < 0 || strcmp(base + stem, ending) != 0)
        return error_set(
            err, "%s: it is the first of %d files, which are found only if its name ends in %s",
            first->name, count, ending);
    const char *name =
        arena_print(first->arena, err, "%.*s" PART_ENDING, stem, base, number + 1, count);
    struct input *input;
    struct gguf_file file;
    if (!name || !beside_open(first, name, &input, err) || !read_header(input, &file, err))
        return false;
    return integer_noted(file.metadata, "split.no", -1) == number
               ? add_tensors(&file, record, err)
               : error_set(err, "%s: it is not part %d of %s", input->name, number + 1,
                           first->name);
}

bool gguf_read(struct input *input, struct data *data, struct error *err)
{
    struct gguf_file file;
    struct data record = {.kind = DATA_RECORD};
    if (!input_spool(input, SHORT_PIPE_SIZE, err) || !read_header(input, &file, err) ||
        !add_tensors(&file, &record, err))
        return false;
    int64_t count = integer_noted(file.metadata, "split.no", 0) == 0
                        ? integer_noted(file.metadata, "split.count", 1)
                        : 1;
    for (int i = 1; i < count; i++)
        if (!add_part(input, i, (int)size_min(count, PARTS_MAX), &record, err))
            return false;
    *data = record;
    data->metadata = file.metadata;
    return archive_check_keys(input, data, err);
}
