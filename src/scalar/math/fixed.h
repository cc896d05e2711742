/* Numbers from 0 up to 2 with 191 bits after the point, for the rare results that cancel further
 * than a pair of doubles can follow. Arithmetic is modulo 2. */
#ifndef TENSQ_SCALAR_MATH_FIXED_H
#define TENSQ_SCALAR_MATH_FIXED_H

#include "scalar/math/coefficients.h"
#include "scalar/math/pair.h"

__extension__ typedef unsigned __int128 fixed_words;

enum { FIXED_WORD_BITS = 64 };

struct fixed {
    fixed_words high; /* the top bit counts 1 */
    uint64_t low;
};

SCALAR_INLINE struct fixed fixed_of_words(uint64_t first, uint64_t second, uint64_t third)
{
    struct fixed x = {(fixed_words)first << FIXED_WORD_BITS | second, third};
    return x;
}

/* For an x that is not negative. Every step is exact. */
SCALAR_INLINE struct fixed fixed_of(double x)
{
    double first = (x / 2 - floor(x / 2)) * 0x1p64, second = (first - floor(first)) * 0x1p64;
    return fixed_of_words((uint64_t)first, (uint64_t)second,
                          (uint64_t)((second - floor(second)) * 0x1p64));
}

SCALAR_INLINE struct fixed fixed_subtract(struct fixed a, struct fixed b)
{
    struct fixed difference = {a.high - b.high - (a.low < b.low), a.low - b.low};
    return difference;
}

SCALAR_INLINE struct fixed fixed_times(struct fixed a, uint64_t whole)
{
    fixed_words low = (fixed_words)a.low * whole;
    struct fixed product = {a.high * whole + (low >> FIXED_WORD_BITS), (uint64_t)low};
    return product;
}

/* A few units of the last place too low. */
SCALAR_INLINE struct fixed fixed_multiply(struct fixed a, struct fixed b)
{
    fixed_words a0 = a.high >> FIXED_WORD_BITS, a1 = (uint64_t)a.high;
    fixed_words b0 = b.high >> FIXED_WORD_BITS, b1 = (uint64_t)b.high;
    fixed_words left = a0 * b1, right = a1 * b0;
    fixed_words low = (a0 * b.low >> FIXED_WORD_BITS) + (a1 * b1 >> FIXED_WORD_BITS) +
                      (b0 * a.low >> FIXED_WORD_BITS) + (uint64_t)left + (uint64_t)right;
    struct fixed half = {a0 * b0 + (left >> FIXED_WORD_BITS) + (right >> FIXED_WORD_BITS) +
                             (low >> FIXED_WORD_BITS),
                         (uint64_t)low};
    return fixed_times(half, 2);
}

/* a - b, which is below 1 in magnitude. */
SCALAR_INLINE double fixed_distance(struct fixed a, struct fixed b)
{
    const int half_word = FIXED_WORD_BITS / 2;
    bool negative = fixed_subtract(a, b).high >> (2 * FIXED_WORD_BITS - 1);
    struct fixed size = negative ? fixed_subtract(b, a) : fixed_subtract(a, b);
    struct pair sum = pair_of((double)size.low * 0x1p-191, 0);
    for (double weight = 0x1p-127; size.high > 0; size.high >>= half_word, weight *= 0x1p32)
        sum = pair_add(sum, pair_of((uint32_t)size.high * weight, 0));
    return negative ? -sum.high : sum.high;
}

SCALAR_INLINE struct fixed fixed_constant(int index)
{
    return fixed_of_words(fixed_constant_word(index, 0), fixed_constant_word(index, 1),
                          fixed_constant_word(index, 2));
}

/* 1 - exp(-x) over x, for an x of at most 0.9. 20 terms give 68 bits, and FIXED_FACTORIALS all. */
SCALAR_RARE struct fixed fixed_decay(struct fixed x, int terms)
{
    struct fixed sum = fixed_constant(terms);
    for (int n = terms - 1; n > 0; n--)
        sum = fixed_subtract(fixed_constant(n), fixed_multiply(x, sum));
    return sum;
}

#endif
