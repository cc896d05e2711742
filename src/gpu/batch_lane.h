/* A GPU lane for the cores of bytecode/core.h: its memory, and the copies to and from it. */
#ifndef TENSQ_GPU_BATCH_LANE_H
#define TENSQ_GPU_BATCH_LANE_H

#include "bytecode/core.h"
#include "bytecode/executor.h"
#include "gpu/pool.h"

struct gpu_batch_lane {
    struct lane lane;
    struct pool *pool;
    struct budget *budget;
    const struct batch_load *load;
    const struct core *core;
    driver_stream stream;
    char *staging; /* pinned; a list may be of any length, so copies go through it in pieces */
    size_t staging_size;
    bool has_begun; /* and so has the arrays that all batches share */
    bool hunts;     /* a selection finds each rank by its digits, and does not sort */

    /* On the device. */
    char *arrays[BATCH_ARRAYS]; /* NULL for those that are there already */
    char *tables[2];            /* of offsets, or of a transform */
    char *work[2];              /* states, hunts, the items of a sort, lines or matrices */
    char *carried;              /* from batch to batch */
    char *flags;

    int64_t *runs, *firsts; /* room to cut lists into runs */
    char *fourier_tables;
};

bool gpu_batch_lane_open(struct pool *pool, const struct batch_load *load, struct budget *budget,
                         struct lane **lane, struct error *err);

/* These return when the copy, and all that was queued before it, is done. */
bool batch_lane_send(struct gpu_batch_lane *lane, char *to, const void *from, size_t size,
                     struct error *err);
bool batch_lane_fetch(struct gpu_batch_lane *lane, void *to, const char *from, size_t size,
                      struct error *err);

/* Sets one of the lane's blocks on the device, unless `count` is 0. */
bool batch_lane_take(struct gpu_batch_lane *lane, char **block, int64_t count, size_t size,
                     struct error *err);

#endif
