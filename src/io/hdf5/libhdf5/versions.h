/* Types from a newer library. With libver="latest", HDF5 1.12 and 2.0 give compounds, enums and
 * arrays the versions 4 and 5, which older libraries refuse though they are encoded as version 3
 * is. So object headers are shown to the library with the newest version that it knows. */
#ifndef TENSQ_IO_HDF5_LIBHDF5_VERSIONS_H
#define TENSQ_IO_HDF5_LIBHDF5_VERSIONS_H

#include "io/input.h"

/* The last part of a header that was changed. Starts zeroed. */
struct h5_overlay {
    int64_t start;
    struct buffer bytes;
};

/* Takes bytes of an object header that have just been read from `start` on, and changes them. */
bool h5_lower_versions(struct input *input, struct h5_overlay *overlay, int64_t start, void *bytes,
                       size_t size, struct error *err);

#endif
