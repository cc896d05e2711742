/* The call that lays a new file out. */
#ifndef TENSQ_IO_HDF5_LIBHDF5_LAYOUT_H
#define TENSQ_IO_HDF5_LIBHDF5_LAYOUT_H

#include "io/hdf5/libhdf5/calls.h"

bool h5_lay_out(const struct output *output, const struct result *result,
                const struct writing *writing, int fd, int64_t *size, struct buffer *places,
                struct error *err);

#endif
