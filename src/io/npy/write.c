/* Writing .npy: the header, then the elements as they are. */
#include "io/npy/header.h"
#include "io/npy/npy.h"
#include "io/output.h"

struct npy_sink {
    struct sink sink;
    struct output *output;
    int64_t element_size;
};

static bool write_in_order(struct sink *sink, int64_t first, const void *bytes, size_t size,
                           struct error *err)
{
    (void)first;
    return output_write(((struct npy_sink *)sink)->output, bytes, size, err);
}

static bool write_anywhere(struct sink *sink, int64_t first, const void *bytes, size_t size,
                           struct error *err)
{
    struct npy_sink *npy = (struct npy_sink *)sink;
    return output_write_at(npy->output, sink->header_size + first * npy->element_size, bytes, size,
                           err);
}

bool npy_begin(struct output *output, enum dtype dtype, const struct shape *shape,
               struct sink **sink, struct error *err)
{
    char header[NPY_HEADER_ROOM];
    size_t header_size = npy_header_format(dtype, shape, header);
    int64_t size;
    if (!shape_bytes(shape, dtype, &size) || __builtin_add_overflow(size, header_size, &size))
        return error_set(err, "%s: a tensor of shape %s is too large for a file", output->name,
                         shape_text(shape).text);
    struct npy_sink *npy = arena_alloc(output->arena, 1, sizeof *npy, err);
    if (!npy)
        return false;
    bool ordered = output_is_in_place(output);
    *npy = (struct npy_sink){
        .sink = {.name = output->name,
                 .ordered = ordered,
                 .header_size = (int64_t)header_size,
                 .write = ordered ? write_in_order : write_anywhere},
        .output = output,
        .element_size = (int64_t)dtype_size(dtype),
    };
    bool ok = ordered ? output_write(output, header, header_size, err)
                      : output_allocate(output, size, err) &&
                            output_write_at(output, 0, header, header_size, err);
    if (ok)
        *sink = &npy->sink;
    return ok;
}
