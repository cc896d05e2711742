/* Scanning the columns of a batch. */
#ifndef TENSQ_CPU_SCAN_DOWN_H
#define TENSQ_CPU_SCAN_DOWN_H

#include "bytecode/core.h"
#include "cpu/order_kernels.h"

/* The bytes that scan_down needs to work in. */
size_t scan_down_room(const struct batch_load *load);

/* Returns the flags that were raised. */
unsigned scan_down(const struct kernels *kernels, const struct core *core,
                   const struct batch *batch, void *room);

#endif
