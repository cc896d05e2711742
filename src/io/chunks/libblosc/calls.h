/* What the plug-in for Blosc exports. */
#ifndef TENSQ_IO_CHUNKS_LIBBLOSC_CALLS_H
#define TENSQ_IO_CHUNKS_LIBBLOSC_CALLS_H

#include "io/chunks/codecs.h"

struct blosc_calls {
    block_decoder *decode;
};

#endif
