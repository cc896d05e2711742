/* NetCDF, as xarray reads it: version 3, which is *classic*, and version 4, which is HDF5. */
#ifndef TENSQ_IO_NETCDF_NETCDF_H
#define TENSQ_IO_NETCDF_NETCDF_H

#include "io/format.h"

#define NETCDF_EXTENSIONS ".nc .nc4"

/* The functions of struct format. */
bool netcdf_claims(struct input *input, bool *is_own, struct error *err);
bool netcdf_read(struct input *input, struct data *data, struct error *err);

#endif
