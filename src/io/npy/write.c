/* Writing .npy: the header, then the elements as they are. */
#include "io/dump.h"
#include "io/npy/header.h"
#include "io/npy/npy.h"

bool npy_begin(struct output *output, enum dtype dtype, const struct shape *shape,
               struct sink **sink, struct error *err)
{
    char header[NPY_HEADER_ROOM];
    size_t size = npy_header_format(dtype, shape, header);
    return dump_begin(output, header, size, dtype, shape, sink, err);
}

bool npy_begin_text(struct output *output, enum dtype dtype, const struct shape *shape,
                    struct sink **sink, struct error *err)
{
    char header[NPY_HEADER_ROOM];
    size_t size = npy_header_format_text(shape, header);
    return dump_begin(output, header, size, dtype, shape, sink, err);
}
