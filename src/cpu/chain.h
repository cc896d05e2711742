/* Chains: instructions of float arithmetic in a row, each of whose results only the next one uses.
 * One kernel runs them all, and stores nothing in between. */
#ifndef TENSQ_CPU_CHAIN_H
#define TENSQ_CPU_CHAIN_H

#include "cpu/lane.h"

/* Sets `chain_length` in the lane's cells. */
void chain_find_all(struct cpu_lane *lane);

/* Runs the chain that starts at an instruction on a block, and gives its length. If there is none,
 * or the block is not whole strips, that is 0. */
int chain_run(const struct cpu_lane *lane, const struct instruction *start, size_t first,
              size_t count);

#endif
