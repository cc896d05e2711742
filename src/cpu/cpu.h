/* The CPU executor. */
#ifndef TENSQ_CPU_CPU_H
#define TENSQ_CPU_CPU_H

#include "bytecode/executor.h"
#include "cpu/direct.h"
#include "cpu/product/lane.h"

enum isa { ISA_BASELINE, ISA_AVX2, ISA_AVX512, ISA_COUNT };

struct cpu_executor {
    struct executor executor;
    struct kernels kernels;
    struct cpu_products products;
    enum isa isa;
    struct cpu_direct direct;
};

/* "baseline", "avx2" or "avx512" */
const char *isa_name(enum isa isa);

/* Uses the best instruction set that the processor has, up to `cap`. Needs no release. */
void cpu_executor_init(struct cpu_executor *cpu, enum isa cap);

#endif
