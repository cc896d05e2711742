/* Tags and checksums. */
#include "io/mat/elements.h"

#include "base/sizes.h"
#include "io/compression/zlib_memory.h"
#include "io/cursor.h"

enum {
    SUBSYSTEM_OFFSET_AT = 116,
    WORD = 4,
    ALIGNMENT = 8,
    SMALL_SIZE_SHIFT = 16, /* a tag with its size up there has its bytes in the next word */
    TYPE_COMPRESSED = 15,
    PARTS = 4, /* flags, shape, name and numbers */
    STEP_SIZE = 32 << 10
};

static bool take_number(const struct mat_file *file, struct cursor *cursor, size_t size,
                        uint64_t *number, struct error *err)
{
    return (file->big_endian ? cursor_big : cursor_little)(cursor, size, number, err);
}

/* Leaves the type 0 unless all the parts are there. */
static void find_numbers(const struct mat_file *file, struct cursor *cursor,
                         struct mat_element *element)
{
    struct error ignored;
    uint64_t type = 0, size = 0;
    int64_t start = 0;
    cursor->end = element->start + element->size;
    for (int i = 0; i < PARTS; i++) {
        if (!take_number(file, cursor, WORD, &type, &ignored) ||
            (!(size = type >> SMALL_SIZE_SHIFT) &&
             !take_number(file, cursor, WORD, &size, &ignored)) ||
            !cursor_expect(cursor, 1, size, &ignored))
            return;
        start = cursor->at;
        cursor->at = element->start +
                     size_divide_up(start - element->start + (int64_t)size, ALIGNMENT) * ALIGNMENT;
    }
    element->part_type = (uint16_t)type;
    element->part_start = start;
    element->part_size = (int64_t)size;
}

bool mat_list_elements(struct mat_file *file, struct error *err)
{
    struct input *input = file->input;
    struct cursor cursor = {
        {input->name, .input = input}, "a variable", SUBSYSTEM_OFFSET_AT, .end = input->size};
    uint64_t subsystem, type, size;
    if (!take_number(file, &cursor, sizeof subsystem, &subsystem, err))
        return false;
    for (int64_t at = MAT_HEADER_SIZE; at < input->size; at += ALIGNMENT + (int64_t)size) {
        cursor.at = at;
        cursor.end = input->size;
        if (!take_number(file, &cursor, WORD, &type, err) ||
            !take_number(file, &cursor, WORD, &size, err) ||
            !cursor_expect(&cursor, 1, size, err) ||
            !(file->elements = arena_grow(input->arena, file->elements, file->count,
                                          sizeof *file->elements, err)))
            return false;
        if ((uint64_t)at == subsystem && cursor.at + (int64_t)size == input->size)
            break;
        struct mat_element *element = &file->elements[file->count++];
        *element = (struct mat_element){cursor.at, (int64_t)size,
                                        .is_compressed = type == TYPE_COMPRESSED};
        if (!element->is_compressed)
            find_numbers(file, &cursor, element);
    }
    return true;
}

bool mat_check_element(const struct mat_file *file, const struct mat_element *element,
                       const char *name, struct error *err)
{
    Bytef packed[STEP_SIZE], plain[STEP_SIZE];
    z_stream stream = zlib_stream(file->input->arena->budget);
    int status = Z_OK;
    bool is_read = true;
    if (!element->is_compressed)
        return true;
    if (inflateInit(&stream) != Z_OK)
        return zlib_fail_memory(name, err);
    for (int64_t taken = 0; is_read && status == Z_OK; status = inflate(&stream, Z_NO_FLUSH)) {
        if (stream.avail_in == 0) {
            stream.next_in = packed;
            stream.avail_in = (uInt)size_min(STEP_SIZE, element->size - taken);
            is_read = input_read(file->input, element->start + taken, packed, stream.avail_in, err);
            taken += stream.avail_in;
        }
        stream.next_out = plain;
        stream.avail_out = is_read ? sizeof plain : 0;
    }
    inflateEnd(&stream);
    return is_read && (status == Z_STREAM_END ||
                       (status == Z_MEM_ERROR
                            ? zlib_fail_memory(name, err)
                            : error_set(err, "%s: corrupt: its compressed data fails", name)));
}
