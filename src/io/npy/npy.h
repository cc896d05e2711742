/* NumPy's .npy format. */
#ifndef TENSQ_IO_NPY_NPY_H
#define TENSQ_IO_NPY_NPY_H

#include "io/format.h"

#define NPY_MAGIC "\x93NUMPY"

/* The functions of struct format. Several arrays in one input give a list. */
bool npy_read(struct input *input, struct data *data, struct error *err);
bool npy_begin(struct output *output, enum dtype dtype, const struct shape *shape,
               struct sink **sink, struct error *err);

struct medium;

/* Reads a member of an archive, which holds exactly one array. A type that cannot be read gives
 * DATA_UNUSABLE. Keeps the key of `data`. */
bool npy_read_member(const struct medium *medium, struct data *data, struct error *err);

bool npy_begin_text(struct output *output, enum dtype dtype, const struct shape *shape,
                    struct sink **sink, struct error *err);

#endif
