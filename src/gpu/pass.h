/* Launching one pass of a schedule, on the kernel that runs it. */
#ifndef TENSQ_GPU_PASS_H
#define TENSQ_GPU_PASS_H

#include "gpu/lane.h"

bool pass_start(struct gpu_lane *lane, const struct pass *pass, struct launch launch,
                struct error *err);

#endif
