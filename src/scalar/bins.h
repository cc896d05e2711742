/* Finding the bin of a value among rising edges. A bin holds its lower edge, and the last bin both.
 */
#ifndef TENSQ_SCALAR_BINS_H
#define TENSQ_SCALAR_BINS_H

#include "scalar/types.h"

/* clang-format off */
#define EACH_EDGE(X) X(i64) X(u64) X(f64)

/* T_bin gives -1 for a value outside the edges, or NaN. It first tries the bin that even edges would
 * give, with the `scale` from T_bin_scale. */
#define FIND_BIN(T)                                                                  \
    SCALAR_INLINE double T##_bin_scale(const scalar_##T *edges, int64_t bins) {      \
        return (double)bins / ((double)edges[bins] - (double)edges[0]);              \
    }                                                                                \
    SCALAR_INLINE int64_t T##_bin(const scalar_##T *edges, int64_t bins, double scale, scalar_##T x) { \
        double guess = ((double)x - (double)edges[0]) * scale;                       \
        int64_t bin = guess >= 0 && guess < (double)bins ? (int64_t)guess : 0;       \
        if (edges[bin] <= x && x < edges[bin + 1])                                   \
            return bin;                                                              \
        if (!(edges[0] <= x && x <= edges[bins]))                                    \
            return -1;                                                               \
        bin = 0;                                                                     \
        for (int64_t left = bins; left > 1; left -= left / 2)                        \
            bin += edges[bin + left / 2] <= x ? left / 2 : 0;                        \
        return bin;                                                                  \
    }

EACH_EDGE(FIND_BIN)
/* clang-format on */

#endif
