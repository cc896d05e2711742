/* Sorting the lists of a batch, and selecting from them. */
#ifndef TENSQ_CPU_SORT_H
#define TENSQ_CPU_SORT_H

#include "bytecode/core.h"
#include "cpu/order_kernels.h"

/* The bytes that sort_lists needs to work in. */
size_t sort_room(const struct batch_load *load);

void sort_lists(const struct sort_kernels *kernels, const struct batch_load *load,
                const struct batch *batch, void *room);

#endif
