/* Running a task of a product on a GPU lane. */
#ifndef TENSQ_GPU_PRODUCT_H
#define TENSQ_GPU_PRODUCT_H

#include "gpu/lane.h"

/* The lane's `run`. Its orders are only the flags, and its scratch the totals between tasks. */
bool gpu_product_run(struct lane *lane, const struct task *task, unsigned *flags,
                     struct error *err);

#endif
