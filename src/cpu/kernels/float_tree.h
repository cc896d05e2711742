/* The tree of a float sum or product over neighbouring elements, for AVX2 and AVX-512.
 *
 * Compilers sort all the elements by their place in a four before they combine any. Combining
 * between the shuffles takes far fewer. A product's exponents add up in any order, so only its
 * mantissas climb the tree. `multiply` and `narrow` are constants wherever these are inlined. */
#ifndef TENSQ_CPU_KERNELS_FLOAT_TREE_H
#define TENSQ_CPU_KERNELS_FLOAT_TREE_H

#include <immintrin.h>

#include "base/foresee.h"
#include "base/shuffle.h"
#include "cpu/kernels.h"
#include "scalar/accumulate.h"

#ifdef __AVX512F__
typedef double doubles __attribute__((vector_size(64)));
#define DOUBLES_OF_FLOATS(x) _mm512_cvtps_pd(_mm256_loadu_ps(x))
#define FIRSTS_OF_PAIRS 0, 2, 4, 6, 8, 10, 12, 14
#define SECONDS_OF_PAIRS 1, 3, 5, 7, 9, 11, 13, 15
#define FIRSTS_OF_FOURS FIRSTS_OF_PAIRS
#define SECONDS_OF_FOURS SECONDS_OF_PAIRS
#else
/* Shuffles are cheap within 16 bytes. The second step puts right the order that the first leaves.
 */
typedef double doubles __attribute__((vector_size(32)));
#define DOUBLES_OF_FLOATS(x) _mm256_cvtps_pd(_mm_loadu_ps(x))
#define FIRSTS_OF_PAIRS 0, 4, 2, 6
#define SECONDS_OF_PAIRS 1, 5, 3, 7
#define FIRSTS_OF_FOURS 0, 1, 4, 5
#define SECONDS_OF_FOURS 2, 3, 6, 7
#endif

enum {
    FLOAT_TREE_LEAST = 128, /* shorter runs gain nothing */
    FLOAT_TREE_MOST = 4096  /* 1024 mantissas below 2 cannot overflow when they are multiplied */
};

typedef int64_t places __attribute__((vector_size(sizeof(doubles))));

#define DOUBLE_COUNT (sizeof(doubles) / sizeof(double))

#define JOIN(p, q) (multiply ? (p) * (q) : (p) + (q))
#define JOIN_NEIGHBOURS(KIND, p, q) \
    JOIN(SHUFFLE(places, p, q, FIRSTS_OF_##KIND), SHUFFLE(places, p, q, SECONDS_OF_##KIND))

/* Elements are floats if `narrow`, and otherwise doubles. */
SCALAR_INLINE double double_at(bool narrow, const void *elements, size_t at)
{
    return narrow ? ((const float *)elements)[at] : ((const double *)elements)[at];
}

SCALAR_INLINE doubles doubles_at(bool narrow, const void *elements, size_t at)
{
    if (narrow)
        return DOUBLES_OF_FLOATS((const float *)elements + at);
    doubles x;
    memcpy(&x, (const double *)elements + at, sizeof x);
    return x;
}

SCALAR_INLINE void foresee_pair(bool narrow, const void *elements, size_t at)
{
    size_t size = narrow ? sizeof(float) : sizeof(double);
    foresee((const char *)elements + at * size, 2 * DOUBLE_COUNT * size);
}

SCALAR_INLINE doubles join_pairs(bool multiply, bool narrow, const void *elements, size_t at)
{
    foresee_pair(narrow, elements, at);
    doubles p = doubles_at(narrow, elements, at);
    doubles q = doubles_at(narrow, elements, at + DOUBLE_COUNT);
    return JOIN_NEIGHBOURS(PAIRS, p, q);
}

/* Climbs two levels: each four become one, and so do any left over. Returns the new count. */
SCALAR_INLINE size_t join_fours(bool multiply, bool narrow, double *to, const void *from,
                                size_t count)
{
    size_t i = 0, at = 0;
    for (; at + 4 * DOUBLE_COUNT <= count; at += 4 * DOUBLE_COUNT, i += DOUBLE_COUNT) {
        doubles p = join_pairs(multiply, narrow, from, at);
        doubles q = join_pairs(multiply, narrow, from, at + 2 * DOUBLE_COUNT);
        doubles fours = JOIN_NEIGHBOURS(FOURS, p, q);
        memcpy(to + i, &fours, sizeof fours);
    }
    for (; at < count; at += 4, i++) {
        double nothing = multiply ? 1.0 : -0.0, x[4];
        for (size_t j = 0; j < 4; j++)
            x[j] = at + j < count ? double_at(narrow, from, at + j) : nothing;
        to[i] = JOIN(JOIN(x[0], x[1]), JOIN(x[2], x[3]));
    }
    return i;
}

/* Leaves mantissas below 2, and returns the sum of their exponents. */
SCALAR_INLINE uint64_t take_exponents(bool may_be_subnormal, double *to, const double *from,
                                      size_t count)
{
    uint64_t exponent = 0;
    NO_OVERLAP
    for (size_t i = 0; i < count; i++) {
        struct state s = may_be_subnormal ? prod_lift_f64(from[i]) : scaled_product(from[i], 0);
        to[i] = f64_from_bits(s.a);
        exponent += s.b;
    }
    return exponent;
}

/* The state of `length` elements from `at` on, at most FLOAT_TREE_MOST. */
SCALAR_INLINE struct state float_tree(bool multiply, bool narrow, const char *elements, size_t at,
                                      size_t length)
{
    _Alignas(64) double level[FLOAT_TREE_MOST];
    const void *from = elements + at * (narrow ? sizeof(float) : sizeof(double));
    uint64_t exponent = 0;
    size_t count;
    if (multiply && !narrow) {
        exponent = take_exponents(true, level, from, length);
        count = join_fours(multiply, false, level, level, length);
    } else {
        count = join_fours(multiply, narrow, level, from, length);
    }
    if (multiply)
        exponent += take_exponents(false, level, level, count);
    while (count > 1)
        count = join_fours(multiply, false, level, level, count);
    return multiply ? scaled_product(level[0], exponent) : sum_lift_f64(level[0]);
}

#endif
