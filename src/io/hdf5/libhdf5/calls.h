/* What the plug-in for HDF5 exports. */
#ifndef TENSQ_IO_HDF5_LIBHDF5_CALLS_H
#define TENSQ_IO_HDF5_LIBHDF5_CALLS_H

#include "io/format.h"
#include "io/input.h"

enum hdf5_dialect {
    HDF5_PLAIN,
    HDF5_OF_NETCDF, /* every dataset and no attribute; a link to another file is an error */
    HDF5_OF_MATLAB  /* references are lists, of their shape, and "real" and "imag" are complex */
};

/* A tensor of a result, and where in the file its elements belong. */
struct hdf5_place {
    struct result tensor;
    int64_t offset;
};

struct hdf5_calls {
    /* The input is no pipe. */
    bool (*read)(struct input *input, enum hdf5_dialect dialect, struct data *data,
                 struct error *err);
    bool (*has_netcdf_marks)(struct input *input, bool *has_marks, struct error *err);

    /* Keeps the library from printing on this thread, for another library that calls it. */
    void (*silence)(void);

    /* Writes all of a file but the elements of its tensors to `fd`, where it may leave holes. Gives
     * its size, and appends a struct hdf5_place for each tensor that has elements. */
    bool (*lay_out)(const struct output *output, const struct result *result,
                    const struct writing *writing, int fd, int64_t *size, struct buffer *places,
                    struct error *err);
};

#endif
