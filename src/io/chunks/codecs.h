/* The steps by which HDF5 and Zarr encode the bytes of a chunk. */
#ifndef TENSQ_IO_CHUNKS_CODECS_H
#define TENSQ_IO_CHUNKS_CODECS_H

#include <stdint.h>

#include "base/budget.h"

struct block {
    char *bytes;
    size_t size;
};

/* `to` comes with its room, and leaves with its size. Any thread may call it at any time. */
typedef bool block_decoder(const char *name, struct block from, struct block *to,
                           struct error *err);

enum codec_kind {
    CODEC_ZLIB,
    CODEC_GZIP,
    CODEC_ZSTD,
    CODEC_BLOSC,
    CODEC_LZF,
    CODEC_SHUFFLE,
    CODEC_FLETCHER32, /* these two append a checksum */
    CODEC_CRC32C
};

enum { CODECS_MAX = 8, CHECKSUM_SIZE = 4 };

/* In the order of encoding. Starts zeroed. */
struct codecs {
    int count;
    struct codec {
        enum codec_kind kind;
        size_t element_size; /* for CODEC_SHUFFLE */
        block_decoder *decode;
    } each[CODECS_MAX];
};

/* Loads its plug-in, if it has one. */
bool codecs_add(struct codecs *codecs, enum codec_kind kind, size_t element_size, const char *name,
                struct error *err);

/* Fills `to` exactly. The codecs whose bits are set in `skipped` were not applied. */
bool codecs_decode(const struct codecs *codecs, uint32_t skipped, const char *name,
                   struct budget *budget, struct block from, struct block to, struct error *err);

#endif
