/* A file that is read. The library needs a megabyte or more for each that is open, so all but a few
 * are closed, and opened again when they are needed. */
#ifndef TENSQ_IO_HDF5_LIBHDF5_FILE_H
#define TENSQ_IO_HDF5_LIBHDF5_FILE_H

#include "io/hdf5/libhdf5/driver.h"

enum { H5_RECENT_MAX = 4 };

struct h5_file {
    struct h5_bytes bytes;
    hid_t id; /* negative while it is closed */
    int users;

    /* Datasets that are kept open, the latest first. */
    struct h5_recent {
        hobj_ref_t reference;
        hid_t id;
    } recent[H5_RECENT_MAX];

    struct h5_file *next; /* that the same input has led to */
};

/* The input's arena owns it. NULL with `err` set. */
struct h5_file *h5_file_create(struct input *input, struct error *err);

/* These bracket all calls of the library on the file. If the first fails, the second is not due. */
bool h5_file_enter(struct h5_file *file, struct error *err);
void h5_file_leave(struct h5_file *file);

/* An object, for the caller to close. Negative on failure. */
hid_t h5_file_follow(const struct h5_file *file, hobj_ref_t reference);

/* The same for a dataset, which stays the file's. */
hid_t h5_file_dataset(struct h5_file *file, hobj_ref_t reference);

#endif
