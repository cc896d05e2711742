/* Writing PNG, a row at a time as its elements come. */
#include <limits.h>

#include "base/sizes.h"
#include "io/image/kinds.h"
#include "io/image/libpng.h"
#include "io/output.h"
#include "tensor/dtypes.h"

struct png_writer {
    struct sink sink;
    struct png_caller caller;
    struct output *output;
    png_structp png;
    png_infop info;
    png_bytep row;
    size_t row_size, filled;
};

static void give_bytes(png_structp png, png_bytep bytes, size_t size)
{
    struct png_writer *writer = png_get_io_ptr(png);
    if (!output_write(writer->output, bytes, size, writer->caller.err))
        png_longjmp(png, 1);
}

static void skip_flush(png_structp png)
{
    (void)png;
}

static bool write_header(struct png_writer *writer, struct image_size size, enum dtype dtype)
{
    static const int colours[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                  PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA};
    if (setjmp(png_jmpbuf(writer->png)))
        return false;
    if (!(writer->info = png_create_info_struct(writer->png)))
        png_error(writer->png, "no room for its header");
    png_set_write_fn(writer->png, writer, give_bytes, skip_flush);
    png_set_IHDR(writer->png, writer->info, (png_uint_32)size.width, (png_uint_32)size.height,
                 (int)dtype_size(dtype) * CHAR_BIT, colours[size.channels - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(writer->png, writer->info);
    png_set_swap(writer->png);
    return true;
}

/* Without a row it ends the image. */
static bool write_row(struct png_writer *writer, png_const_bytep row, struct error *err)
{
    writer->caller.err = err;
    if (setjmp(png_jmpbuf(writer->png)))
        return false;
    if (row)
        png_write_row(writer->png, row);
    else
        png_write_end(writer->png, NULL);
    return true;
}

static bool take_elements(struct sink *sink, int64_t first, const void *bytes, size_t size,
                          struct error *err)
{
    struct png_writer *writer = (struct png_writer *)sink;
    (void)first;
    for (size_t done = 0, part; done < size; done += part) {
        part =
            (size_t)size_min((int64_t)(size - done), (int64_t)(writer->row_size - writer->filled));
        memcpy(writer->row + writer->filled, (const char *)bytes + done, part);
        writer->filled = (writer->filled + part) % writer->row_size;
        if (writer->filled == 0 && !write_row(writer, writer->row, err))
            return false;
    }
    return true;
}

bool image_write_png(struct output *output, const struct result *tensor, struct image_size size,
                     struct producer *producer, struct error *err)
{
    struct budget *budget = output->arena->budget;
    struct png_writer writer = {{output->name, .ordered = true, .write = take_elements},
                                {output->name, "cannot write", budget, err},
                                output,
                                .row_size = (size_t)(size.width * size.channels) *
                                            dtype_size(tensor->dtype)};
    if (tensor->dtype != DTYPE_U8 && tensor->dtype != DTYPE_U16)
        return error_set(err, "%s: PNG holds uint8 or uint16, not %s", output->name,
                         dtype_name(tensor->dtype)) ||
               error_hint(err,
                          "scale and cast it, as in u8(round(clip(x, 0, 1) * 255)), or write TIFF");
    bool is_written = (writer.row = budget_alloc(budget, writer.row_size, err)) &&
                      (writer.png = png_begin_writing(&writer.caller)) &&
                      write_header(&writer, size, tensor->dtype) &&
                      producer_pour(producer, tensor, &writer.sink, err) &&
                      write_row(&writer, NULL, err);
    png_destroy_write_struct(&writer.png, &writer.info);
    budget_free(budget, writer.row);
    return is_written;
}
