/* What a launch of the product kernel says: one task of bytecode/product.h. This header is C and
 * CUDA. The operands are numbered as the task's: the two loads, then the store. */
#ifndef TENSQ_BYTECODE_PRODUCT_LAUNCH_H
#define TENSQ_BYTECODE_PRODUCT_LAUNCH_H

#include "scalar/bits.h"

enum {
    PRODUCT_STORE = 2,
    PRODUCT_BATCH_MAX = 29,

    /* A tile is a square of threads, each with a square of results that fits its registers. */
    TILE_THREADS_ACROSS = 16,
    FLOAT_SQUARE = 4,
    EXACT_SQUARE = 2,
    BROAD_SQUARE = 8,
    TILE_TERMS = 32,  /* in shared memory at a time */
    BROAD_TERMS = 16, /* in each of the two buffers of tensq_multiply_broadly */
    TILE_PADDING = 4  /* factors after each term's, which spread the terms over the banks */
};

/* Strides count elements. */
struct product_axis {
    int64_t stride[PRODUCT_STORE + 1];
    uint32_t extent;
};

struct product_launch {
    uint64_t addresses[PRODUCT_STORE + 1], totals, flags; /* on the device */
    struct product_axis rows, columns, terms, batch[PRODUCT_BATCH_MAX];
    uint32_t batch_rank, matrices, chain;
    uint8_t dtypes[PRODUCT_STORE + 1], arithmetic;
    bool tiled;
    bool resumes, finishes; /* from the totals; into the store, and otherwise into the totals */
};

#endif
