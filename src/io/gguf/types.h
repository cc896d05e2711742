/* The types of GGUF's tensors. A quantised one stores *blocks* of elements. Each *group* of a block
 * has a scale and perhaps an offset, and each element a small integer: its value is
 * scale * integer + offset, in float32. */
#ifndef TENSQ_IO_GGUF_TYPES_H
#define TENSQ_IO_GGUF_TYPES_H

#include "scalar/dtype.h"

enum { GGUF_BLOCK_MAX = 256, GGUF_GROUPS_MAX = 16, GGUF_LEVELS = 16 };

/* Some bits of each element's integer. A run of bytes holds those of as many elements in its lowest
 * bits, those of the next elements in the bits above, and so on; then comes the next run. */
struct bit_plane {
    int start, bits, run;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order that rows read best. */
struct gguf_type {
    const char *name;
    int block, size;  /* in elements, and in bytes */
    enum dtype dtype; /* if a block is one element */

    /* NULL if the type is not read. Sets the scale and the offset of each group of a block. */
    void (*unpack)(const uint8_t *block, float *scales, float *offsets);
    int group;
    struct bit_plane low, high; /* `high` may have no bits. A `low` of 8 is signed */
    int bias;                   /* is taken from the integer */
    bool has_offset;
    const int8_t *levels; /* or NULL; the integer then picks one of these */
};

/* NULL if the number is unknown. */
const struct gguf_type *gguf_type_of(uint64_t number);

#endif
