/* Running the product of bytecode/product.h on the CPU. */
#ifndef TENSQ_CPU_PRODUCT_LANE_H
#define TENSQ_CPU_PRODUCT_LANE_H

#include "base/budget.h"
#include "bytecode/executor.h"
#include "cpu/product/blocked.h"

/* What an executor has for its lanes. Set the kernels, and leave the rest zero. */
struct cpu_products {
    const struct product_kernels *kernels;
    struct panel shared;
};

bool cpu_product_lane_open(const struct kernels *kernels, struct cpu_products *products,
                           const struct workload *workload, struct budget *budget,
                           struct lane **lane, struct error *err);

#endif
