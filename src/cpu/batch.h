/* Running the cores of bytecode/core.h on the CPU. */
#ifndef TENSQ_CPU_BATCH_H
#define TENSQ_CPU_BATCH_H

#include "base/budget.h"
#include "bytecode/core.h"
#include "bytecode/executor.h"
#include "cpu/kernels.h"

/* What a core's kernel works with. */
struct core_call {
    const struct kernels *kernels;
    const struct batch_load *load;
    const struct core *core;
    const struct batch *batch;
    void *room;     /* of the size that the core asked for */
    bool has_begun; /* an earlier batch has had that room */
};

/* Returns the flags that were raised. */
typedef unsigned core_kernel(const struct core_call *call);

bool cpu_batch_lane_open(const struct kernels *kernels, const struct batch_load *load,
                         struct budget *budget, struct lane **lane, struct error *err);

#endif
