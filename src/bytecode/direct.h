/* The host's kernels, one at a time, for work that is too small to pay for a plan. They give the
 * bytes of every executor. No dtype may be complex, and results overlap no operand. */
#ifndef TENSQ_BYTECODE_DIRECT_H
#define TENSQ_BYTECODE_DIRECT_H

#include <stddef.h>

#include "scalar/ops.h"
#include "scalar/reducers.h"

/* An implementation embeds this as its first member. Both calls return the flags raised. */
struct direct_kernels {
    /* The operation has a kernel for the dtype. `to` counts for a cast. */
    unsigned (*map)(const struct direct_kernels *self, enum op op, enum dtype from, enum dtype to,
                    void *result, const void *const *operands, size_t count);

    /* One result for each of `rows` runs of `length` elements. */
    unsigned (*fold)(const struct direct_kernels *self, enum reducer reducer, enum dtype dtype,
                     void *result, const void *elements, size_t rows, size_t length);
};

#endif
