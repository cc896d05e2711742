/* What reductions and scans of lists need beyond scalar/accumulate.h.
 *
 * A scan cuts its list into runs of SCAN_RUN. Within a run it combines the elements one after
 * another, and each result is the state of all the runs before, combined with that of its own run
 * so far. The last such state of a run is what the next one starts from, so the sums of values that
 * are not negative never fall. */
#ifndef TENSQ_SCALAR_LISTS_H
#define TENSQ_SCALAR_LISTS_H

#include "scalar/accumulate.h"

enum { SCAN_RUN = 256, SHORT_LIST = 16 };

/* clang-format off */
/* Calls X(REDUCER, name, dtype taken, dtype given, how states combine). */
#define EACH_SCAN(X)                                                                 \
    X(SUM, sum, i64, i64, wide_sum) X(SUM, sum, u64, u64, wide_sum)                  \
    X(SUM, sum, f32, f64, float_sum) X(SUM, sum, f64, f64, float_sum)                \
    X(PROD, prod, i64, i64, integer_product) X(PROD, prod, u64, u64, integer_product) \
    X(PROD, prod, f32, f64, float_product) X(PROD, prod, f64, f64, float_product)    \
    X(PROD, prod, c128, c128, complex_product)

/* NAME_short_T is the state of a list of at most SHORT_LIST elements, which may be none. */
#define SHORT_FOLD(REDUCER, name, T, R, words, how)                                  \
    SCALAR_INLINE struct state name##_four_##T(const scalar_##T *x, int count) {     \
        if (count == 4)                                                              \
            return name##_lift4_##T(x[0], x[1], x[2], x[3]);                         \
        struct state s = name##_lift_##T(x[0]);                                      \
        for (int i = 1; i < count; i++)                                              \
            s = combine_##how(s, name##_lift_##T(x[i]));                             \
        return s;                                                                    \
    }                                                                                \
    SCALAR_INLINE struct state name##_short_##T(const scalar_##T *x, int count) {    \
        if (count == 0)                                                              \
            return REDUCE_##REDUCER == REDUCE_PROD ? name##_lift_##T(ONE_##T) : state_of(0, 0, 0, 0); \
        struct state sum = name##_four_##T(x, count < 4 ? count : 4), pair = sum;    \
        for (int at = 4; at < count; at += 4) {                                      \
            struct state next = name##_four_##T(x + at, count - at < 4 ? count - at : 4); \
            pair = at == 12 ? combine_##how(pair, next) : next;                      \
            if (at != 8 || count <= 12)                                              \
                sum = combine_##how(sum, pair);                                      \
        }                                                                            \
        return sum;                                                                  \
    }

/* NAME_prefix_T finishes a state of a scan. Unlike a sum, it does not start from +0. */
#define SCAN_FINISH(REDUCER, name, T, R, how)                                        \
    SCALAR_INLINE scalar_##R name##_prefix_##T(struct state s, word_u64 *flags) {    \
        scalar_##R result = name##_finish_##T(s, flags);                             \
        if (REDUCE_##REDUCER == REDUCE_SUM && dtype_is_float((enum dtype)DTYPE_OF_##T) && s.a == F64_SIGN) \
            memcpy(&result, &s.a, sizeof s.a);                                       \
        return result;                                                               \
    }
/* clang-format on */

SCALAR_INLINE struct complex128 complex_one(void)
{
    struct complex128 one = {1, 0};
    return one;
}

#define ONE_b8 1
#define ONE_i32 1
#define ONE_i64 1
#define ONE_u64 1
#define ONE_f32 1
#define ONE_f64 1
#define ONE_c128 complex_one()

EACH_REDUCTION(SHORT_FOLD)
EACH_SCAN(SCAN_FINISH)

#endif
