/* The reductions: one row for each dtype that one takes. scalar/accumulate.h has their steps. */
#ifndef TENSQ_SCALAR_REDUCERS_H
#define TENSQ_SCALAR_REDUCERS_H

#include "scalar/types.h"

enum reducer {
    REDUCE_SUM,
    REDUCE_PROD,
    REDUCE_MIN,
    REDUCE_MAX,
    REDUCE_ARGMIN,
    REDUCE_ARGMAX,
    REDUCE_DEVIATION,     /* the sum of squared distances from the mean */
    REDUCE_NAN_DEVIATION, /* the same, leaving NaNs out */
    REDUCER_COUNT
};

enum { STATE_WORDS_MAX = 4 };

/* Whether states that combine this way give the same bits in any order. */
enum {
    ANY_ORDER_count = 1,
    ANY_ORDER_wide_sum = 1,
    ANY_ORDER_highest = 1,
    ANY_ORDER_float_sum = 0,
    ANY_ORDER_integer_product = 0,
    ANY_ORDER_float_product = 0,
    ANY_ORDER_complex_product = 0,
    ANY_ORDER_place = 0,
    ANY_ORDER_moments = 0
};

/* clang-format off */
#define EXTREME_ROWS(X, T) X(MIN, min, T, T, 1, highest) X(MAX, max, T, T, 1, highest)
#define PLACE_ROWS(X, T) X(ARGMIN, argmin, T, i64, 3, place) X(ARGMAX, argmax, T, i64, 3, place)

/* Calls X(REDUCER, name, dtype taken, dtype given, words of state, how states combine). */
#define EACH_REDUCTION(X)                                                            \
    X(SUM, sum, b8, i64, 1, count)                                                   \
    X(SUM, sum, i64, i64, 2, wide_sum)                                               \
    X(SUM, sum, u64, u64, 2, wide_sum)                                               \
    X(SUM, sum, f32, f64, 1, float_sum)                                              \
    X(SUM, sum, f64, f64, 1, float_sum)                                              \
    X(PROD, prod, i64, i64, 2, integer_product)                                      \
    X(PROD, prod, u64, u64, 2, integer_product)                                      \
    X(PROD, prod, f32, f64, 2, float_product)                                        \
    X(PROD, prod, f64, f64, 2, float_product)                                        \
    X(PROD, prod, c128, c128, 3, complex_product)                                    \
    EXTREME_ROWS(X, b8) EXTREME_ROWS(X, i32) EXTREME_ROWS(X, i64) EXTREME_ROWS(X, u64) \
    EXTREME_ROWS(X, f32) EXTREME_ROWS(X, f64)                                        \
    PLACE_ROWS(X, i64) PLACE_ROWS(X, u64) PLACE_ROWS(X, f32) PLACE_ROWS(X, f64)      \
    X(DEVIATION, deviation, f64, f64, 4, moments)                                    \
    X(NAN_DEVIATION, nan_deviation, f64, f64, 4, moments)
/* clang-format on */

#endif
