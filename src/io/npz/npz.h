/* NumPy's .npz format: a zip archive of .npy files. */
#ifndef TENSQ_IO_NPZ_NPZ_H
#define TENSQ_IO_NPZ_NPZ_H

#include "io/format.h"

/* What follows a key in the name of its member. */
#define NPZ_SUFFIX ".npy"

/* The functions of struct format. */
bool npz_read(struct input *input, struct data *data, struct error *err);
bool npz_write(struct output *output, const struct result *result, const struct writing *writing,
               struct error *err);

#endif
