/* Queuing the jobs of one batch on its lane. */
#ifndef TENSQ_GPU_LAUNCHER_H
#define TENSQ_GPU_LAUNCHER_H

#include "bytecode/launch.h"
#include "gpu/batch_lane.h"

struct launcher {
    struct gpu_batch_lane *lane;
    const struct batch *batch;
    struct batch_launch launch; /* what the next jobs have in common */
    struct error *err;
};

/* `from` and `to` are on the device, or NULL. */
bool launcher_start(struct launcher *l, enum batch_job job, int64_t items, const char *from,
                    const char *to);

/* Has the next jobs use these offsets, which go to one of the lane's tables. */
bool launcher_use_lists(struct launcher *l, int table, const int64_t *offsets, int64_t lists);

/* Where one of the batch's arrays lies on the device. */
static inline char *launcher_array(const struct launcher *l, enum batch_array array)
{
    return l->lane->arrays[array] ? l->lane->arrays[array] : l->batch->arrays[array];
}

#endif
