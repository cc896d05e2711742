/* What the plug-in for zstd exports. */
#ifndef TENSQ_IO_COMPRESSION_LIBZSTD_CALLS_H
#define TENSQ_IO_COMPRESSION_LIBZSTD_CALLS_H

#include "io/chunks/codecs.h"
#include "io/compression/compression.h"

struct zstd_calls {
    struct compression_calls streams;
    block_decoder *decode;
};

#endif
