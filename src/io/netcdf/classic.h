/* Where the variables of a classic file lie. libnetcdf does not say, and gives zeros for what a
 * truncated file lacks. */
#ifndef TENSQ_IO_NETCDF_CLASSIC_H
#define TENSQ_IO_NETCDF_CLASSIC_H

#include "io/input.h"
#include "tensor/layout.h"

/* A layout of bytes for each variable, in the input's arena. All lie within the input. */
bool classic_locate(struct input *input, struct layout **layouts, size_t *count, struct error *err);

#endif
