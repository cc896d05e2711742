/* Choosing the kind of image. */
#include "io/image/image.h"

#include "io/image/kinds.h"
#include "io/output.h"
#include "io/plugin.h"
#include "io/stored.h"

enum { CHANNELS_MAX = 4 };

bool image_read(struct input *input, struct data *data, struct error *err)
{
    char first = 0;
    if (!input_spool(input, SHORT_PIPE_SIZE, err) ||
        !input_peek(input, 0, &first, 1, &(size_t){0}, err))
        return false;
    if (first == *PNG_MAGIC)
        return image_read_png(input, data, err);
    if (first != *JPEG_MAGIC && first != 'I' && first != 'M')
        return error_set(err, "%s: not a PNG, JPEG or TIFF image", input->name);
    const struct image_calls *calls =
        plugin_load(first == *JPEG_MAGIC ? PLUGIN_TURBOJPEG : PLUGIN_TIFF, input->name, err);
    return calls && calls->read(input, data, err);
}

/* A last axis of up to four is channels. */
static bool measure(const struct shape *shape, bool has_pages, struct image_size *size)
{
    bool has_channels = shape->rank > 2 && (shape->rank > 3 || shape->extent[2] <= CHANNELS_MAX);
    int first = shape->rank - 2 - has_channels;
    if (first < 0 || first > has_pages || shape_count(shape) == 0)
        return false;
    *size =
        (struct image_size){first ? shape->extent[0] : 1, shape->extent[first],
                            shape->extent[first + 1], has_channels ? shape->extent[first + 2] : 1};
    return size->height <= INT32_MAX && size->width <= INT32_MAX && size->channels <= CHANNELS_MAX;
}

bool image_write(struct output *output, const struct result *result, const struct writing *writing,
                 struct error *err)
{
    bool is_tiff = format_path_ends_in(output->name, TIFF_EXTENSIONS);
    struct image_size size;
    if (format_path_ends_in(output->name, JPEG_EXTENSIONS))
        return error_set(err, "%s: JPEG is not written, as it would change the pixels",
                         output->name) ||
               error_hint(err, "write PNG with --to image, or TIFF");
    if (result->kind != RESULT_TENSOR)
        return error_set(err, "%s: an image is one dense tensor, and the result is none",
                         output->name);
    if (!measure(&result->shape, is_tiff, &size))
        return error_set(err,
                         "%s: an image has pixels in the shape (H, W) or (H, W, C), with up to %d "
                         "channels%s, not %s",
                         output->name, CHANNELS_MAX,
                         is_tiff ? ", and perhaps pages before those" : "",
                         shape_text(&result->shape).text);
    return (is_tiff ? image_write_tiff : image_write_png)(output, result, size, writing->producer,
                                                          err);
}
