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

/* The dtype of the row below that scans values of this one. */
SCALAR_INLINE enum dtype scan_dtype(enum dtype dtype)
{
    return dtype <= DTYPE_I64     ? DTYPE_I64
           : dtype <= DTYPE_U64   ? DTYPE_U64
           : dtype_is_half(dtype) ? DTYPE_F32
                                  : dtype;
}

/* clang-format off */
/* Calls X(REDUCER, name, dtype taken, dtype given, words of state, how states combine). */
#define EACH_SCAN(X)                                                                 \
    X(SUM, sum, i64, i64, 2, wide_sum) X(SUM, sum, u64, u64, 2, wide_sum)            \
    X(SUM, sum, f32, f64, 1, float_sum) X(SUM, sum, f64, f64, 1, float_sum)          \
    X(PROD, prod, i64, i64, 2, integer_product) X(PROD, prod, u64, u64, 2, integer_product) \
    X(PROD, prod, f32, f64, 2, float_product) X(PROD, prod, f64, f64, 2, float_product) \
    X(PROD, prod, c128, c128, 3, complex_product)                                    \
    EXTREME_ROWS(X, i64) EXTREME_ROWS(X, u64) EXTREME_ROWS(X, f64)

/* NAME_carry_T gives the state of what came before, followed by a run. No scan's state has a fourth
 * word, so in `before` and in the result that says whether there is anything.
 *
 * NAME_prefix_T finishes a state. Unlike a sum, it does not start from +0. */
#define SCAN_STEPS(REDUCER, name, T, R, words, how)                                  \
    SCALAR_INLINE struct state name##_carry_##T(struct state before, struct state run) { \
        struct state all = before.d ? combine_##how(before, run) : run;              \
        return state_of(all.a, all.b, all.c, true);                                  \
    }                                                                                \
    SCALAR_INLINE scalar_##R name##_prefix_##T(struct state s, word_u64 *flags) {    \
        scalar_##R result = name##_finish_##T(s, flags);                             \
        double sum = f64_canonical(f64_from_bits(s.a));                              \
        if (REDUCE_##REDUCER == REDUCE_SUM && dtype_is_float((enum dtype)DTYPE_OF_##T)) \
            memcpy(&result, &sum, sizeof sum);                                       \
        return result;                                                               \
    }
/* clang-format on */

EACH_SCAN(SCAN_STEPS)

#endif
