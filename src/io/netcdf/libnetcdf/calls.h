/* What the plug-in for NetCDF exports. */
#ifndef TENSQ_IO_NETCDF_LIBNETCDF_CALLS_H
#define TENSQ_IO_NETCDF_LIBNETCDF_CALLS_H

#include "io/input.h"
#include "tensor/layout.h"

/* The library gives the groups, variables and attributes. The elements are read without it, on all
 * threads, wherever they can be. */
struct netcdf_file {
    struct input *input;

    struct layout *layouts; /* of the variables of a classic file, in order */
    size_t count;

    const struct data *twin; /* or else the same file, read as HDF5 */
    void (*silence)(void);   /* and what keeps that library from printing */
};

struct netcdf_calls {
    /* The variables as they are stored. `file` lasts as long as the input. */
    bool (*read)(const struct netcdf_file *file, struct data *data, struct error *err);
};

#endif
