/* A compressed input as a pipe of what it holds. */
#ifndef TENSQ_IO_COMPRESSION_UNPACK_H
#define TENSQ_IO_COMPRESSION_UNPACK_H

#include "io/compression/compression.h"
#include "io/input.h"

/* The new input has the same name and request. NULL with `err` set. */
struct input *unpack_open(struct input *packed, const struct compression *compression,
                          struct error *err);

#endif
