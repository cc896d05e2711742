/* The CF conventions for packed and missing values, with the dtypes and roundings of xarray. */
#ifndef TENSQ_IO_NETCDF_UNPACK_H
#define TENSQ_IO_NETCDF_UNPACK_H

#include "base/arena.h"
#include "tensor/data.h"

/* Gives each variable of the tree a recipe, and drops the attributes that this has applied. */
bool netcdf_unpack(struct arena *arena, struct data *data, struct error *err);

#endif
