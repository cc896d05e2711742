/* Running a batch on a GPU lane. */
#ifndef TENSQ_GPU_BATCH_RUN_H
#define TENSQ_GPU_BATCH_RUN_H

#include "bytecode/core.h"

/* As a batch lane's `run`. It returns when the device has finished. */
bool gpu_batch_run(struct batch_lane *lane, const struct batch *batch, unsigned *flags,
                   struct error *err);

#endif
