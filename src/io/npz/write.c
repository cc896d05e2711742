/* Writing .npz: an .npy file for each tensor. */
#include "io/zip/write.h"
#include "io/bundle.h"
#include "io/npy/header.h"
#include "io/npz/npz.h"

static bool make_part(struct arena *arena, const struct result *tensor, struct zip_part *part,
                      struct error *err)
{
    char header[NPY_HEADER_ROOM];
    *part = (struct zip_part){.header_size =
                                  tensor->dictionary
                                      ? npy_header_format_text(&tensor->shape, header)
                                      : npy_header_format(tensor->dtype, &tensor->shape, header),
                              .tensor = tensor};
    return (part->name = arena_print(arena, err, "%s" NPZ_SUFFIX, tensor->key)) &&
           (part->header = arena_copy(arena, header, part->header_size, err));
}

bool npz_write(struct output *output, const struct result *result, const struct writing *writing,
               struct error *err)
{
    struct arena scratch = {.budget = output->arena->budget};
    struct bundle bundle;
    struct zip_part *parts = NULL;
    bool written =
        bundle_collect(output, result, writing->producer, "npz", &scratch, &bundle, err) &&
        (parts = arena_alloc(&scratch, bundle.count, sizeof *parts, err));
    for (size_t i = 0; written && i < bundle.count; i++)
        written = make_part(&scratch, &bundle.tensors[i], &parts[i], err);
    written = written && zip_write(output, parts, bundle.count, false, writing->producer, err);
    arena_release(&scratch);
    return written;
}
