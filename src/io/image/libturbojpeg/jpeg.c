/* JPEG, as grey or RGB, decoded whole. A warning of the library, such as of a file that ends early,
 * is an error, because it would go on with pixels that it has made up. */
#include <turbojpeg.h>

#include "io/deferred.h"
#include "io/image/kinds.h"
#include "io/plugin.h"

struct jpeg {
    struct input *input;
    const unsigned char *bytes;
    int width, height, colours;
};

/* The header, or else the pixels. */
static bool decompress(struct jpeg *jpeg, unsigned char *pixels, struct error *err)
{
    const struct input *input = jpeg->input;
    unsigned long size = (unsigned long)input->size;
    plugin_enter(input->name);
    tjhandle handle = tjInitDecompress();
    int status =
        !handle  ? -1
        : pixels ? tjDecompress2(handle, jpeg->bytes, size, pixels, jpeg->width, 0, jpeg->height,
                                 jpeg->colours == TJCS_GRAY ? TJPF_GRAY : TJPF_RGB,
                                 TJFLAG_ACCURATEDCT | TJFLAG_STOPONWARNING | TJFLAG_LIMITSCANS)
                 : tjDecompressHeader3(handle, jpeg->bytes, size, &jpeg->width, &jpeg->height,
                                       &(int){0}, &jpeg->colours);
    bool is_read =
        (status == 0 && jpeg->width > 0 && jpeg->height > 0) ||
        error_set(err, "%s: truncated, corrupt or a kind of JPEG that is not read: %s", input->name,
                  status == 0 ? "it has no pixels" : tjGetErrorStr2(handle));
    if (handle)
        tjDestroy(handle);
    plugin_leave();
    return is_read;
}

static bool decode(void *context, struct filling *filling, struct error *err)
{
    struct jpeg *jpeg = context;
    struct budget *budget = jpeg->input->arena->budget;
    unsigned char *pixels = budget_alloc(budget, (size_t)filling->size, err);
    bool is_decoded = pixels && decompress(jpeg, pixels, err) &&
                      filling_append(filling, pixels, (size_t)filling->size, err);
    budget_free(budget, pixels);
    return is_decoded;
}

static bool read_file(struct input *input, struct data *data, struct error *err)
{
    struct jpeg *jpeg = arena_alloc(input->arena, 1, sizeof *jpeg, err);
    if (!jpeg || !(jpeg->bytes = (const unsigned char *)input_bytes(jpeg->input = input, err)) ||
        !decompress(jpeg, NULL, err))
        return false;
    if (jpeg->colours == TJCS_CMYK || jpeg->colours == TJCS_YCCK)
        return error_set(err, "%s is a JPEG image in CMYK, which is not read", input->name);
    struct shape shape = image_shape(
        (struct image_size){1, jpeg->height, jpeg->width,
                            tjPixelSize[jpeg->colours == TJCS_GRAY ? TJPF_GRAY : TJPF_RGB]});
    return deferred_tensor(input, input->name, (struct element_format){.dtype = DTYPE_U8}, &shape,
                           decode, jpeg, data, err);
}

static const struct image_calls calls = {read_file};
PLUGIN_EXPORT(calls);
