/* MATLAB's files: version 5, which it writes up to -v7, and version 7.3, which is HDF5. */
#ifndef TENSQ_IO_MAT_MAT_H
#define TENSQ_IO_MAT_MAT_H

#include "io/format.h"

/* The function of struct format. */
bool mat_read(struct input *input, struct data *data, struct error *err);

#endif
