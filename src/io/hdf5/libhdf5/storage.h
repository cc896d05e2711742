/* Getting at the elements of a dataset or an attribute. The library has one lock, so wherever it
 * can it only says where the bytes are, or fetches a chunk as it is stored. */
#ifndef TENSQ_IO_HDF5_LIBHDF5_STORAGE_H
#define TENSQ_IO_HDF5_LIBHDF5_STORAGE_H

#include "io/hdf5/libhdf5/file.h"
#include "io/medium.h"
#include "io/stored.h"
#include "tensor/data.h"
#include "tensor/layout.h"

/* A dataset or an attribute, while it is open. */
struct h5_array {
    struct h5_file *file;
    const char *name;
    hid_t id;
    hobj_ref_t reference;  /* of the dataset, or of the attribute's owner */
    const char *attribute; /* its name in the input's arena, or NULL for a dataset */
    struct shape shape;
};

/* Why a dataset's elements cannot be had, as in "a virtual dataset", or an empty message. */
void h5_check_storage(const struct h5_array *dataset, hid_t type, struct error *what);

/* The elements of a dataset as they are stored, from `offset` on. The type is plain. */
bool h5_stored_bytes(const struct h5_array *dataset, hid_t type, struct medium *medium,
                     int64_t *offset, struct error *err);

/* These take over the type, to which the library converts each element. `shape` adds the axes of
 * any arrays in it to those of `array`. */
bool h5_converted_numbers(const struct h5_array *array, hid_t type, struct element_format storage,
                          const struct shape *shape, struct data *data, struct error *err);

/* `size` is that of a string, or H5T_VARIABLE. */
bool h5_converted_text(const struct h5_array *array, hid_t type, size_t size,
                       const struct shape *shape, struct data *data, struct error *err);

#endif
