/* Joining the partial results of tasks. The driver merges them on the host, one row of states for
 * every few megabytes that the device has folded. */
#ifndef TENSQ_GPU_COMBINE_H
#define TENSQ_GPU_COMBINE_H

#include "bytecode/program.h"

/* As a partial_combiner, for `kept` points. */
void gpu_combine(const struct program *program, size_t kept, uint64_t *left, const uint64_t *right);

#endif
