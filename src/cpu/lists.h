/* Reducing the lists of a batch. */
#ifndef TENSQ_CPU_LISTS_H
#define TENSQ_CPU_LISTS_H

#include "bytecode/core.h"
#include "cpu/kernels.h"

/* Returns the flags that were raised. */
unsigned lists_reduce(const struct kernels *kernels, const struct core *core,
                      const struct batch *batch);

#endif
