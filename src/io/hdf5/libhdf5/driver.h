/* A file driver, by which libhdf5 gets its bytes from tensq. It so opens no file by itself, takes
 * no lock on one, and reads memory and pipes as it does files. */
#ifndef TENSQ_IO_HDF5_LIBHDF5_DRIVER_H
#define TENSQ_IO_HDF5_LIBHDF5_DRIVER_H

#include <hdf5.h>

#include "io/input.h"

struct h5_bytes {
    struct input *input; /* NULL if the file is written, to `fd` */
    int fd;
    int64_t size;       /* of one that is written */
    struct error cause; /* of a read or a write that has failed; otherwise empty */
};

/* Negative on failure. `bytes` lasts until the file is closed. `creation` is for a new file. */
hid_t h5_driver_open(struct h5_bytes *bytes, hid_t creation);

/* Sets the error for the last call that failed, and returns false. */
bool h5_fail(struct h5_bytes *bytes, const char *name, struct error *err);

void h5_silence(void);

#endif
