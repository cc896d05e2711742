/* Zarr, versions 2 and 3: folders of JSON documents, and a file for each chunk or shard. */
#ifndef TENSQ_IO_ZARR_ZARR_H
#define TENSQ_IO_ZARR_ZARR_H

#include "io/format.h"

#define ZARR_MARKS "zarr.json .zarray .zgroup"

/* The function of struct format. The input is the mark of the top folder. */
bool zarr_read(struct input *input, struct data *data, struct error *err);

#endif
