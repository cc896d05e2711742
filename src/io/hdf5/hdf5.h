/* HDF5, as h5py reads and writes it. */
#ifndef TENSQ_IO_HDF5_HDF5_H
#define TENSQ_IO_HDF5_HDF5_H

#include "io/format.h"

#define HDF5_MAGIC "\x89HDF\r\n\x1a\n"

/* The functions of struct format. */
bool hdf5_read(struct input *input, struct data *data, struct error *err);
bool hdf5_write(struct output *output, const struct result *result, const struct writing *writing,
                struct error *err);

#endif
