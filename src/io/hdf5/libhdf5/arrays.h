/* A dataset or an attribute as data. */
#ifndef TENSQ_IO_HDF5_LIBHDF5_ARRAYS_H
#define TENSQ_IO_HDF5_LIBHDF5_ARRAYS_H

#include "io/hdf5/libhdf5/storage.h"
#include "io/tree.h"

/* Sets its shape. `is_null` says that it has none, and no elements. */
bool h5_take_shape(struct h5_array *array, bool *is_null, struct error *err);

/* A compound type gives a record, and an array type more axes. The shape is set. */
bool h5_array_data(const struct h5_array *array, bool of_matlab, const struct tree_place *place,
                   struct data *data, struct error *err);

#endif
