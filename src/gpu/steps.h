/* Writing the steps of one pass. */
#ifndef TENSQ_GPU_STEPS_H
#define TENSQ_GPU_STEPS_H

#include "gpu/schedule.h"

/* Fills in the rest of a pass whose kind, phases and tile are set, replacing what an earlier call
 * wrote. The steps mean nothing if the arena's size comes out above ARENA_SIZE_MAX. */
bool steps_write(struct pass *pass, const struct schedule *schedule, struct arena *arena,
                 struct error *err);

#endif
