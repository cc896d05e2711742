/* The readers and writers of each kind of image. */
#ifndef TENSQ_IO_IMAGE_KINDS_H
#define TENSQ_IO_IMAGE_KINDS_H

#include "io/format.h"

/* A tensor as pictures. */
struct image_size {
    int64_t pages, height, width, channels;
};

static inline struct shape image_shape(struct image_size size)
{
    struct shape shape = {0};
    if (size.pages > 1)
        shape.extent[shape.rank++] = size.pages;
    shape.extent[shape.rank++] = size.height;
    shape.extent[shape.rank++] = size.width;
    if (size.channels > 1)
        shape.extent[shape.rank++] = size.channels;
    return shape;
}

/* What the plug-ins for JPEG and TIFF export. The input is no pipe. */
struct image_calls {
    bool (*read)(struct input *input, struct data *data, struct error *err);
};

bool image_read_png(struct input *input, struct data *data, struct error *err);

bool image_write_png(struct output *output, const struct result *tensor, struct image_size size,
                     struct producer *producer, struct error *err);
bool image_write_tiff(struct output *output, const struct result *tensor, struct image_size size,
                      struct producer *producer, struct error *err);

#endif
