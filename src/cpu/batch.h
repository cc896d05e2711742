/* Running the cores of bytecode/core.h on the CPU. */
#ifndef TENSQ_CPU_BATCH_H
#define TENSQ_CPU_BATCH_H

#include "base/budget.h"
#include "bytecode/core.h"
#include "cpu/kernels.h"

bool cpu_batch_lane_open(const struct kernels *kernels, const struct batch_load *load,
                         struct budget *budget, struct batch_lane **lane, struct error *err);

#endif
