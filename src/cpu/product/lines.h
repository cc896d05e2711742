/* Multiplying thin or tiny matrices, in lines along one axis of their results. */
#ifndef TENSQ_CPU_PRODUCT_LINES_H
#define TENSQ_CPU_PRODUCT_LINES_H

#include "cpu/product/walk.h"

/* Adds to the totals of the whole walk, and returns the flags raised. */
unsigned lines_multiply(const struct kernels *kernels, const struct product_kernels *products,
                        struct result_walk walk, int chain);

#endif
