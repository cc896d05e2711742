/* Tags and checksums, as in MathWorks' MAT-File Format. */
#include "io/mat/elements.h"

#include "base/sizes.h"
#include "io/compression/zlib_memory.h"
#include "io/cursor.h"
#include "io/tree.h"

enum {
    SUBSYSTEM_OFFSET_AT = 116,
    WORD = 4,
    ALIGNMENT = 8,
    SMALL_SIZE_SHIFT = 16, /* a tag with its size up there has its bytes in the next word */
    TYPE_MATRIX = 14,
    TYPE_COMPRESSED = 15,
    FLAG_COMPLEX = 0x800,
    STEP_SIZE = 16 << 10
};

enum {
    CLASS_CELL = 1,
    CLASS_STRUCT,
    CLASS_CHAR = 4,
    CLASS_DOUBLE = 6,
    CLASS_UINT64 = 15,
    CLASS_FUNCTION,
    CLASS_OPAQUE
};

struct tag_walk {
    const struct mat_file *file;
    struct mat_element element;
    struct cursor cursor;
    struct error *err;
    bool is_thorough;
    int64_t at; /* in the element, once that is inflated */
    z_stream stream;
    bool has_ended;
    Bytef packed[STEP_SIZE];
};

/* `end` is that of its bytes and their padding. */
struct mat_tag {
    uint64_t type, size;
    int64_t end;
};

static bool fail(const struct tag_walk *w, const char *problem)
{
    return error_set(w->err, "%s: corrupt: %s", w->cursor.medium.name, problem);
}

/* Gives fewer bytes only at the end. */
static bool inflate_next(struct tag_walk *w, void *bytes, size_t size)
{
    z_stream *stream = &w->stream;
    stream->next_out = bytes;
    stream->avail_out = (uInt)size;
    while (stream->avail_out > 0 && !w->has_ended) {
        if (stream->avail_in == 0) {
            stream->next_in = w->packed;
            stream->avail_in = (uInt)size_min(STEP_SIZE, w->cursor.end - w->cursor.at);
            if (!cursor_take(&w->cursor, w->packed, stream->avail_in, w->err))
                return false;
        }
        int status = inflate(stream, Z_NO_FLUSH);
        if (!(w->has_ended = status == Z_STREAM_END) && status != Z_OK)
            return status == Z_MEM_ERROR ? zlib_fail_memory(w->cursor.medium.name, w->err)
                                         : fail(w, "its compressed data fails");
    }
    return true;
}

static bool take(struct tag_walk *w, void *bytes, size_t size)
{
    w->at += (int64_t)size;
    return w->element.is_compressed
               ? inflate_next(w, bytes, size) &&
                     (w->stream.avail_out == 0 || fail(w, "a variable ends early"))
               : cursor_take(&w->cursor, bytes, size, w->err);
}

static bool skip_to(struct tag_walk *w, int64_t end)
{
    char passed[STEP_SIZE];
    while (w->element.is_compressed && w->at < end)
        if (!take(w, passed, (size_t)size_min(STEP_SIZE, end - w->at)))
            return false;
    w->cursor.at += end - w->at;
    w->at = end;
    return true;
}

static bool take_word(struct tag_walk *w, uint64_t *number)
{
    uint32_t word = 0;
    bool is_taken = take(w, &word, sizeof word);
    *number = w->file->big_endian ? __builtin_bswap32(word) : word;
    return is_taken;
}

/* Of a part that must lie before `end`, where it may lack its padding. */
static bool take_tag(struct tag_walk *w, int64_t end, struct mat_tag *tag)
{
    int64_t start = w->at;
    if (!take_word(w, &tag->type) ||
        (!(tag->size = tag->type >> SMALL_SIZE_SHIFT) && !take_word(w, &tag->size)))
        return false;
    tag->type = (uint16_t)tag->type;
    tag->end = size_min(end, start + size_divide_up(w->at - start + (int64_t)tag->size, ALIGNMENT) *
                                         ALIGNMENT);
    return (int64_t)tag->size <= end - w->at || fail(w, "a part of a variable lies outside it");
}

/* A part of 32-bit numbers: the first of them, and their product, up to more than any count. */
static bool take_words(struct tag_walk *w, int64_t end, uint64_t *first, uint64_t *product)
{
    struct mat_tag tag;
    *first = *product = 1;
    if (!take_tag(w, end, &tag))
        return false;
    for (uint64_t i = 0, word; i < tag.size / WORD; i++) {
        if (!take_word(w, &word))
            return false;
        *first = i == 0 ? word : *first;
        *product = *product * word < UINT32_MAX ? *product * word : UINT32_MAX;
    }
    return skip_to(w, tag.end);
}

static bool check_numbers(struct tag_walk *w, int64_t end, uint64_t flags, uint64_t count,
                          int depth)
{
    static const uint8_t sizes[] = {0, 1, 1, 2, 2, 4, 4, 4, 0, 8, 0, 0, 8, 8};
    struct mat_tag tag;
    for (int part = 0; count > 0 && part < (flags & FLAG_COMPLEX ? 2 : 1); part++) {
        if ((part > 0 && !skip_to(w, tag.end)) || !take_tag(w, end, &tag))
            return false;
        bool is_text = (uint8_t)flags == CLASS_CHAR;
        uint64_t least = count * (tag.type < COUNT_OF(sizes) ? sizes[tag.type] : is_text);
        if (least == 0 || (is_text ? tag.size > 0 && tag.size < least : tag.size != least))
            return fail(w, "the elements of an array do not fit its shape");
        if (depth == 0 && !(flags & FLAG_COMPLEX) && !w->element.is_compressed) {
            w->element.numbers_type = tag.type;
            w->element.numbers_start = w->cursor.at;
        }
        if (depth == 0 && w->element.is_compressed && !w->is_thorough)
            break;
    }
    return true;
}

/* It has flags, a shape, a name and then its content. It may stop before its end. */
static bool check_matrix(struct tag_walk *w, int64_t end, int depth)
{
    uint64_t flags, count, unused, name_size = 1;
    struct mat_tag tag;
    if (depth > TREE_DEPTH_MAX)
        return fail(w, "its cells and structs nest too deeply");
    if (!take_words(w, end, &flags, &unused))
        return false;
    uint8_t class = (uint8_t)flags;
    if (class == CLASS_OPAQUE)
        return true;
    if (!take_words(w, end, &unused, &count) || !take_tag(w, end, &tag) || !skip_to(w, tag.end))
        return false;
    if (class == CLASS_CHAR || (class >= CLASS_DOUBLE && class <= CLASS_UINT64))
        return check_numbers(w, end, flags, count, depth);
    if (class == CLASS_STRUCT) {
        if (!take_words(w, end, &name_size, &unused) || !take_tag(w, end, &tag) ||
            !skip_to(w, tag.end))
            return false;
        count *= name_size ? tag.size / name_size : 0;
    }
    for (; (class == CLASS_CELL || class == CLASS_STRUCT || class == CLASS_FUNCTION) && count > 0;
         count--)
        if (!take_tag(w, end, &tag) ||
            (tag.type != TYPE_MATRIX && !fail(w, "an item is no array")) ||
            (tag.size > 0 && !check_matrix(w, tag.end, depth + 1)) || !skip_to(w, tag.end))
            return false;
    return true;
}

static bool check_compressed(struct tag_walk *w)
{
    char passed[STEP_SIZE];
    struct mat_tag tag;
    if (inflateInit(&w->stream) != Z_OK)
        return zlib_fail_memory(w->cursor.medium.name, w->err);
    bool is_sound = take_tag(w, INT64_MAX, &tag) && check_matrix(w, w->at + (int64_t)tag.size, 0);
    while (is_sound && w->is_thorough && !w->has_ended)
        is_sound = inflate_next(w, passed, sizeof passed);
    inflateEnd(&w->stream);
    return is_sound;
}

static bool walk_element(const struct mat_file *file, struct mat_element *element, const char *name,
                         bool is_thorough, struct error *err)
{
    struct tag_walk w = {file,
                         *element,
                         {{name, .input = file->input},
                          "a variable",
                          element->start,
                          .end = element->start + element->size},
                         err,
                         is_thorough,
                         .stream = zlib_stream(file->input->arena->budget)};
    bool is_sound =
        element->is_compressed ? check_compressed(&w) : check_matrix(&w, element->size, 0);
    *element = w.element;
    return is_sound;
}

bool mat_check_element(const struct mat_file *file, const struct mat_element *element,
                       const char *name, struct error *err)
{
    struct mat_element copy = *element;
    return !element->is_compressed || walk_element(file, &copy, name, true, err);
}

bool mat_list_elements(struct mat_file *file, struct error *err)
{
    struct input *input = file->input;
    struct cursor cursor = {
        {input->name, .input = input}, "a variable", SUBSYSTEM_OFFSET_AT, .end = input->size};
    bool (*take_number)(struct cursor *, size_t, uint64_t *, struct error *) =
        file->big_endian ? cursor_big : cursor_little;
    uint64_t subsystem, type, size;
    if (!take_number(&cursor, sizeof subsystem, &subsystem, err))
        return false;
    for (int64_t at = MAT_HEADER_SIZE; (cursor.at = at) < input->size;
         at += ALIGNMENT + (int64_t)size) {
        if (!take_number(&cursor, WORD, &type, err) || !take_number(&cursor, WORD, &size, err) ||
            !cursor_expect(&cursor, 1, size, err) ||
            !(file->elements = arena_grow(input->arena, file->elements, file->count,
                                          sizeof *file->elements, err)))
            return false;
        if ((uint64_t)at == subsystem && cursor.at + (int64_t)size == input->size)
            break;
        struct mat_element *element = &file->elements[file->count++];
        *element = (struct mat_element){cursor.at, (int64_t)size,
                                        .is_compressed = type == TYPE_COMPRESSED};
        if (!walk_element(file, element, input->name, false, err))
            return false;
    }
    return true;
}
