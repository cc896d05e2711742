/* Running the factorisations on the CPU. */
#ifndef TENSQ_CPU_MATRIX_LANE_H
#define TENSQ_CPU_MATRIX_LANE_H

#include "base/budget.h"
#include "bytecode/executor.h"
#include "cpu/numeric_kernels.h"

bool cpu_matrix_lane_open(const struct numeric_kernels *kernels, const struct batch_load *load,
                          struct budget *budget, struct lane **lane, struct error *err);

#endif
