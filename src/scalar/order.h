/* The order of sorting: by a key, and among equal keys by position. NaN is the largest value, and
 * the two zeros are equal. */
#ifndef TENSQ_SCALAR_ORDER_H
#define TENSQ_SCALAR_ORDER_H

#include "scalar/accumulate.h"

struct sort_item {
    int64_t key, position;
};

/* clang-format off */
#define EACH_SORTED(X) X(i64) X(u64) X(f32) X(f64)

#define SORT_KEY(T)                                                                  \
    SCALAR_INLINE int64_t T##_sort_key(scalar_##T x, bool descending) {              \
        return (int64_t)T##_key(x + 0, 0) ^ -(int64_t)descending;                    \
    }

EACH_SORTED(SORT_KEY)
/* clang-format on */

#endif
