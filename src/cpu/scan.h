/* Scanning the lists of a batch. */
#ifndef TENSQ_CPU_SCAN_H
#define TENSQ_CPU_SCAN_H

#include "bytecode/core.h"
#include "cpu/order_kernels.h"

/* The bytes that scan_lists needs to work in. */
size_t scan_room(const struct batch_load *load);

/* Returns the flags that were raised. */
unsigned scan_lists(const struct kernels *kernels, const struct core *core,
                    const struct batch *batch, void *room);

#endif
