/* Looking a batch's picks up among sorted values. */
#ifndef TENSQ_CPU_SEARCH_H
#define TENSQ_CPU_SEARCH_H

#include "bytecode/batch.h"
#include "cpu/kernels.h"

void search_picks(const struct primitive *primitive, const struct batch *batch);

/* Adds to the counts in the result. */
void search_and_count(const struct kernels *kernels, const struct primitive *primitive,
                      const struct batch *batch);

#endif
