/* The calls that read a file. */
#ifndef TENSQ_IO_HDF5_LIBHDF5_WALK_H
#define TENSQ_IO_HDF5_LIBHDF5_WALK_H

#include "io/hdf5/libhdf5/calls.h"

bool h5_read(struct input *input, enum hdf5_dialect dialect, struct data *data, struct error *err);
bool h5_has_netcdf_marks(struct input *input, bool *has_marks, struct error *err);

#endif
