/* Writing a PNG: a picture from its canvas, or an image row by row as it is computed. */
#include <errno.h>
#include <png.h>

#include "io/output.h"
#include "show/plot/picture.h"
#include "show/plot/plot.h"

enum {
    IMAGE_SIDE_MAX = 8192,
    BITS_PER_CHANNEL = 8,
    COMPRESSION_LEVEL = 3,
    LIBRARY_MEMORY = 1 << 19 /* about what libpng and zlib allocate for the widest image */
};

/* libpng reports a failure by a jump, so each function that calls it sets a place to land. */
struct png_encoder {
    png_structp png;
    png_infop info;
    struct output *output;
    struct error *err;
};

struct image {
    struct mosaic mosaic;
    const struct figure *figure;
    struct png_encoder *encoder;
    struct colour *row;
};

static void fail(png_structp png, png_const_charp message)
{
    struct png_encoder *encoder = png_get_error_ptr(png);
    error_set(encoder->err, "%s: cannot write the PNG: %s", encoder->output->name,
              errno == ENOMEM ? "out of memory" : message);
    png_longjmp(png, 1);
}

/* Only src/cli prints. What matters ends in a failure. */
static void ignore(png_structp png, png_const_charp warning)
{
    (void)png;
    (void)warning;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    struct png_encoder *encoder = png_get_io_ptr(png);
    if (!output_write(encoder->output, bytes, size, encoder->err))
        png_longjmp(png, 1);
}

static bool encode_header(struct png_encoder *encoder, const struct figure *figure, int width,
                          int height, struct error *err)
{
    struct caption caption = figure_caption(figure);
    png_text text = {PNG_TEXT_COMPRESSION_NONE, .key = "Description", .text = caption.text};
    encoder->err = err;
    errno = 0;
    encoder->png = png_create_write_struct(PNG_LIBPNG_VER_STRING, encoder, fail, ignore);
    if (!(encoder->info = png_create_info_struct(encoder->png)))
        return error_set(err, "%s: libpng cannot start: %s", encoder->output->name,
                         errno == ENOMEM ? "out of memory" : "its version is another");
    if (setjmp(png_jmpbuf(encoder->png)))
        return false;
    png_set_write_fn(encoder->png, encoder, write_bytes, NULL);
    png_set_compression_level(encoder->png, COMPRESSION_LEVEL);
    png_set_filter(encoder->png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_IHDR(encoder->png, encoder->info, (png_uint_32)width, (png_uint_32)height,
                 BITS_PER_CHANNEL, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_text(encoder->png, encoder->info, &text, 1);
    png_write_info(encoder->png, encoder->info);
    return true;
}

/* NULL ends the file. */
static bool encode_row(struct png_encoder *encoder, const struct colour *row, struct error *err)
{
    encoder->err = err;
    if (setjmp(png_jmpbuf(encoder->png)))
        return false;
    if (row)
        png_write_row(encoder->png, (png_const_bytep)row);
    else
        png_write_end(encoder->png, NULL);
    return true;
}

static bool write_picture(struct png_encoder *encoder, struct figure *figure,
                          struct producer *producer, struct arena *arena, struct error *err)
{
    struct canvas canvas;
    const struct shape *shape = &figure->tensor.shape;
    int rows = shape->rank > 1 ? picture_map_cells(shape, 0) : 1;
    int columns = shape->rank > 1 ? picture_map_cells(shape, 1) : 1;
    if (!figure_gather(figure, rows, columns, producer, arena, err) ||
        !picture_draw(&canvas, figure, arena, err) ||
        !encode_header(encoder, figure, canvas.width, canvas.height, err))
        return false;
    for (int y = 0; y < canvas.height; y++)
        if (!encode_row(encoder, canvas.pixels + y * canvas.width, err))
            return false;
    return true;
}

static bool write_image_row(struct mosaic *mosaic, struct error *err)
{
    struct image *image = (struct image *)mosaic;
    for (int x = 0; x < mosaic->across.cells; x++)
        image->row[x] = colour_of_cell(image->figure, mosaic, &mosaic->blocks[x * IMAGE_CHANNELS]);
    return encode_row(image->encoder, image->row, err);
}

/* One pass finds the range of the values, and a second makes the pixels. */
static bool write_image(struct png_encoder *encoder, struct figure *figure,
                        struct producer *producer, struct arena *arena, struct error *err)
{
    producer->pours_again = true;
    bool gathered = figure_survey(figure, IMAGE_SIDE_MAX, producer, arena, err);
    producer->pours_again = false;
    struct division down = figure->mosaic.down, across = figure->mosaic.across;
    struct image image = {
        .mosaic = {down, across, IMAGE_CHANNELS, .take_row = write_image_row},
        .figure = figure,
        .encoder = encoder,
    };
    return gathered &&
           (image.row = arena_alloc(arena, (size_t)across.cells, sizeof *image.row, err)) &&
           encode_header(encoder, figure, across.cells, down.cells, err) &&
           mosaic_gather(&image.mosaic, &figure->tensor, producer, arena, err);
}

bool plot_write_png(struct output *output, const struct result *result,
                    const struct writing *writing, struct error *err)
{
    struct arena scratch = {.budget = writing->arena->budget};
    struct png_encoder encoder = {.output = output};
    struct figure figure = {0};
    if (!figure_choose(&figure, result, writing, err) ||
        !budget_charge(scratch.budget, LIBRARY_MEMORY, err))
        return false;
    bool is_image = figure.kind == FIGURE_IMAGE && !figure_is_empty(&figure);
    bool written = (is_image ? write_image : write_picture)(&encoder, &figure, writing->producer,
                                                            &scratch, err) &&
                   encode_row(&encoder, NULL, err);
    png_destroy_write_struct(&encoder.png, &encoder.info);
    budget_refund(scratch.budget, LIBRARY_MEMORY);
    arena_release(&scratch);
    return written;
}
