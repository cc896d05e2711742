/* The scans, which are made of the steps in scalar/accumulate.h.
 *
 * A scan cuts its list into runs of SCAN_RUN. Within a run it combines the elements one after
 * another, and each result is the state of all the runs before, combined with that of its own run
 * so far. The last such state of a run is what the next one starts from, so the sums of values that
 * are not negative never fall. */
#ifndef TENSQ_SCALAR_SCAN_H
#define TENSQ_SCALAR_SCAN_H

#include "scalar/accumulate.h"

enum { SCAN_RUN = 256 };

/* clang-format off */
/* Calls X(REDUCER, name, dtype taken, dtype given, how states combine). */
#define EACH_SCAN(X)                                                                 \
    X(SUM, sum, i64, i64, wide_sum) X(SUM, sum, u64, u64, wide_sum)                  \
    X(SUM, sum, f32, f64, float_sum) X(SUM, sum, f64, f64, float_sum)                \
    X(PROD, prod, i64, i64, integer_product) X(PROD, prod, u64, u64, integer_product) \
    X(PROD, prod, f32, f64, float_product) X(PROD, prod, f64, f64, float_product)    \
    X(PROD, prod, c128, c128, complex_product)

/* NAME_prefix_T finishes a state of a scan. Unlike a sum, it does not start from +0. */
#define SCAN_FINISH(REDUCER, name, T, R, how)                                        \
    SCALAR_INLINE scalar_##R name##_prefix_##T(struct state s, word_u64 *flags) {    \
        scalar_##R result = name##_finish_##T(s, flags);                             \
        if (REDUCE_##REDUCER == REDUCE_SUM && dtype_is_float((enum dtype)DTYPE_OF_##T) && s.a == F64_SIGN) \
            memcpy(&result, &s.a, sizeof s.a);                                       \
        return result;                                                               \
    }
/* clang-format on */

EACH_SCAN(SCAN_FINISH)

#endif
