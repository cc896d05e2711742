/* gzip, by zlib. */
#ifndef TENSQ_IO_COMPRESSION_GZIP_H
#define TENSQ_IO_COMPRESSION_GZIP_H

#include "io/compression/compression.h"

const struct compression_calls *gzip_load(const char *name, struct error *err);

#endif
