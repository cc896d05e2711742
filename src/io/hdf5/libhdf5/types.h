/* The types of HDF5 that are dtypes. */
#ifndef TENSQ_IO_HDF5_LIBHDF5_TYPES_H
#define TENSQ_IO_HDF5_LIBHDF5_TYPES_H

#include <hdf5.h>

#include "io/stored.h"

/* False if it is none. `is_exact` says that its bytes are those of the dtype, but for their order.
 * Otherwise the library must convert it to h5_type_of that. */
bool h5_type_is_number(hid_t type, bool of_matlab, struct element_format *storage, bool *is_exact);

/* Whether the bytes that are stored for it can be used without the library. */
bool h5_type_is_plain(hid_t type);

/* For the caller to close. Negative for a storage dtype. */
hid_t h5_type_of(enum dtype dtype);

/* A string of any length, in UTF-8, for the caller to close. */
hid_t h5_type_of_text(void);

#endif
