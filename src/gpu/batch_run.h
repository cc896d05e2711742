/* Running a batch on a GPU lane. */
#ifndef TENSQ_GPU_BATCH_RUN_H
#define TENSQ_GPU_BATCH_RUN_H

#include "gpu/batch_lane.h"

/* Gives the lane what its core works in, for batches of up to this extent. */
bool gpu_batch_equip(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                     struct error *err);

/* The `run` of such a lane. */
bool gpu_batch_run(struct lane *lane, const struct task *task, unsigned *flags, struct error *err);

#endif
