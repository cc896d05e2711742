/* Looking a batch's picks up among sorted values. */
#ifndef TENSQ_CPU_SEARCH_H
#define TENSQ_CPU_SEARCH_H

#include "bytecode/core.h"
#include "cpu/order_kernels.h"

/* The bytes that search_picks needs to work in. */
size_t search_room(const struct batch_load *load);

void search_picks(const struct sort_kernels *kernels, const struct core *core,
                  const struct batch *batch, char *room);

/* Adds to the counts in the result. */
void search_and_count(const struct kernels *kernels, const struct core *core,
                      const struct batch *batch);

#endif
