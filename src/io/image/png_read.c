/* Reading PNG: the header at once, and the rows when they are first used. */
#include "io/cursor.h"

#include "io/deferred.h"
#include "io/image/kinds.h"
#include "io/image/libpng.h"
#include "io/tree.h"
#include <limits.h>

struct png_reader {
    struct png_caller caller;
    struct cursor cursor;
    png_structp png;
    png_infop info;
    int passes;
    png_bytep rows;
};

static void take_bytes(png_structp png, png_bytep bytes, size_t size)
{
    struct png_reader *reader = png_get_io_ptr(png);
    if (!cursor_take(&reader->cursor, bytes, size, reader->caller.err))
        png_longjmp(png, 1);
}

static void read_header(struct png_reader *reader)
{
    png_structp png = reader->png;
    if (!(reader->info = png_create_info_struct(png)))
        png_error(png, "no room for its header");
    png_set_read_fn(png, reader, take_bytes);
    png_read_info(png, reader->info);
    if (png_get_color_type(png, reader->info) == PNG_COLOR_TYPE_PALETTE)
        png_set_expand(png);
    png_set_packing(png);
    reader->passes = png_set_interlace_handling(png);
    png_read_update_info(png, reader->info);
}

typedef bool png_use(struct png_reader *reader, void *context);

static bool guard(struct png_reader *reader, png_use *use, void *context)
{
    if (setjmp(png_jmpbuf(reader->png)))
        return false;
    read_header(reader);
    return use(reader, context);
}

static bool with_header(struct input *input, png_use *use, void *context, struct error *err)
{
    struct png_reader reader = {
        {input->name, "corrupt", input->arena->budget, err},
        .cursor = {{input->name, .input = input}, "the PNG image", .end = input->size}};
    bool is_used = (reader.png = png_begin_reading(&reader.caller)) && guard(&reader, use, context);
    png_destroy_read_struct(&reader.png, &reader.info, NULL);
    budget_free(input->arena->budget, reader.rows);
    return is_used;
}

/* An interlaced image comes in several passes over all its rows. */
static bool read_rows(struct png_reader *reader, void *filling)
{
    struct error *err = reader->caller.err;
    size_t size = png_get_rowbytes(reader->png, reader->info),
           height = png_get_image_height(reader->png, reader->info);
    size_t stride = reader->passes > 1 ? size : 0;
    if (!(reader->rows = budget_alloc(reader->caller.budget, size + stride * (height - 1), err)))
        return false;
    for (int pass = 1; pass <= reader->passes; pass++) {
        for (size_t row = 0; row < height; row++) {
            png_read_row(reader->png, reader->rows + row * stride, NULL);
            if (pass == reader->passes &&
                !filling_append(filling, reader->rows + row * stride, size, err))
                return false;
        }
    }
    png_read_end(reader->png, NULL);
    return true;
}

static bool decode(void *input, struct filling *filling, struct error *err)
{
    return with_header(input, read_rows, filling, err);
}

static bool note_texts(struct png_reader *reader, struct data *data)
{
    struct arena *arena = reader->cursor.medium.input->arena;
    struct error *err = reader->caller.err;
    struct metadata *metadata = arena_alloc(arena, 1, sizeof *metadata, err);
    png_textp texts = NULL;
    for (int i = 0, count = png_get_text(reader->png, reader->info, &texts, NULL);
         metadata && i < count; i++) {
        struct data text = {0};
        if (!tree_find_note(metadata, texts[i].key) &&
            !(tree_string(arena, reader->caller.name, texts[i].text, strlen(texts[i].text), &text,
                          err) &&
              tree_note(arena, metadata, texts[i].key, &text, err)))
            return false;
    }
    return (data->metadata = metadata) != NULL;
}

static bool describe(struct png_reader *reader, void *data)
{
    struct input *input = reader->cursor.medium.input;
    png_structp png = reader->png;
    struct element_format storage = {
        png_get_bit_depth(png, reader->info) > CHAR_BIT ? DTYPE_U16 : DTYPE_U8, .big_endian = true};
    struct shape shape = image_shape((struct image_size){1, png_get_image_height(png, reader->info),
                                                         png_get_image_width(png, reader->info),
                                                         png_get_channels(png, reader->info)});
    return deferred_tensor(input, input->name, storage, &shape, decode, input, data,
                           reader->caller.err) &&
           note_texts(reader, data);
}

bool image_read_png(struct input *input, struct data *data, struct error *err)
{
    return with_header(input, describe, data, err);
}
