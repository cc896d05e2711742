/* Reducing and scanning the lists of a batch. Both return the flags that were raised. */
#ifndef TENSQ_CPU_LISTS_H
#define TENSQ_CPU_LISTS_H

#include "bytecode/batch.h"
#include "cpu/kernels.h"

unsigned lists_reduce(const struct kernels *kernels, const struct primitive *primitive,
                      const struct batch *batch);

unsigned lists_scan(const struct primitive *primitive, const struct batch *batch);

#endif
