/* The CPU's kernels as those of bytecode/direct.h. */
#ifndef TENSQ_CPU_DIRECT_H
#define TENSQ_CPU_DIRECT_H

#include "bytecode/direct.h"
#include "cpu/kernels.h"

struct cpu_direct {
    struct direct_kernels direct;
    const struct kernels *kernels;
};

struct cpu_direct cpu_direct_of(const struct kernels *kernels);

#endif
