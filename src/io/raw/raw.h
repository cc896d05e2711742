/* Raw bytes: little-endian elements in C order, and nothing else. */
#ifndef TENSQ_IO_RAW_RAW_H
#define TENSQ_IO_RAW_RAW_H

#include "io/format.h"

/* Whether bytes, the first of an input, are more likely elements than text. */
bool raw_recognise(const char *bytes, size_t size);

/* The functions of struct format. The request gives the dtype; the tensor is a vector. */
bool raw_read(struct input *input, struct data *data, struct error *err);
bool raw_begin(struct output *output, enum dtype dtype, const struct shape *shape,
               struct sink **sink, struct error *err);

#endif
