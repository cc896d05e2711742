/* PNG, JPEG and TIFF: pixels as (H, W) or (H, W, C), after an axis of pages if there are several.
 */
#ifndef TENSQ_IO_IMAGE_IMAGE_H
#define TENSQ_IO_IMAGE_IMAGE_H

#include "io/format.h"

#define PNG_MAGIC "\x89PNG\r\n\x1a\n"
#define JPEG_MAGIC "\xff\xd8\xff"
#define JPEG_EXTENSIONS ".jpg .jpeg"
#define TIFF_EXTENSIONS ".tif .tiff"

/* The functions of struct format. An output is PNG unless its extension says TIFF. */
bool image_read(struct input *input, struct data *data, struct error *err);
bool image_write(struct output *output, const struct result *result, const struct writing *writing,
                 struct error *err);

#endif
