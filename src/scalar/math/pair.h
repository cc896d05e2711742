/* Numbers held as the sum of two doubles, for the steps of a function that need more than 53 bits.
 *
 * Products are taken in halves after Dekker, because fma() is a slow library call on processors
 * without the instruction. Nothing here expects infinities or guards against overflow. */
#ifndef TENSQ_SCALAR_MATH_PAIR_H
#define TENSQ_SCALAR_MATH_PAIR_H

#include "scalar/math/floats.h"

/* high + low. A pair is normalised when high is that sum, rounded; the operands of products,
 * quotients and roots must be close to that. */
struct pair {
    double high, low;
};

enum { PAIR_HALF_BITS = 26 };

SCALAR_INLINE struct pair pair_of(double high, double low)
{
    struct pair result = {high, low};
    return result;
}

SCALAR_INLINE double pair_round(struct pair a)
{
    return a.high + a.low;
}

SCALAR_INLINE struct pair pair_select(bool condition, struct pair a, struct pair b)
{
    return pair_of(condition ? a.high : b.high, condition ? a.low : b.low);
}

/* The factor is a power of two of either sign, so this is exact. */
SCALAR_INLINE struct pair pair_scale(struct pair a, double factor)
{
    return pair_of(a.high * factor, a.low * factor);
}

/* a + b exactly, if a is a multiple of b's last place: so when |a| >= |b|, or a is zero. */
SCALAR_INLINE struct pair pair_ordered_sum(double a, double b)
{
    double sum = a + b;
    return pair_of(sum, b - (sum - a));
}

/* a + b exactly. */
SCALAR_INLINE struct pair pair_sum(double a, double b)
{
    double sum = a + b, b_taken = sum - a;
    return pair_of(sum, (a - (sum - b_taken)) + (b - b_taken));
}

SCALAR_INLINE struct pair pair_normalise(struct pair a)
{
    return pair_ordered_sum(a.high, a.low);
}

/* a + b, not normalised, with the high parts as pair_ordered_sum wants them. */
SCALAR_INLINE struct pair pair_ordered_add(struct pair a, struct pair b)
{
    struct pair sum = pair_ordered_sum(a.high, b.high);
    return pair_of(sum.high, (sum.low + a.low) + b.low);
}

SCALAR_INLINE struct pair pair_add(struct pair a, struct pair b)
{
    struct pair sum = pair_sum(a.high, b.high);
    return pair_ordered_sum(sum.high, sum.low + (a.low + b.low));
}

SCALAR_INLINE struct pair pair_halves(double a)
{
    double head = f64_leading_bits(a, PAIR_HALF_BITS);
    return pair_of(head, a - head);
}

/* a * b to about 103 bits. */
SCALAR_INLINE struct pair pair_product(double a, double b)
{
    struct pair x = pair_halves(a), y = pair_halves(b);
    double product = a * b;
    double error = ((x.high * y.high - product) + x.high * y.low) + x.low * y.high;
    return pair_of(product, error + x.low * y.low);
}

SCALAR_INLINE struct pair pair_times(struct pair a, double b)
{
    struct pair product = pair_product(a.high, b);
    return pair_of(product.high, product.low + a.low * b);
}

SCALAR_INLINE struct pair pair_multiply(struct pair a, struct pair b)
{
    struct pair product = pair_product(a.high, b.high);
    return pair_of(product.high, product.low + (a.high * b.low + a.low * b.high));
}

/* a / b to about 76 bits, normalised. */
SCALAR_INLINE struct pair pair_divide(struct pair a, struct pair b)
{
    double inverse = 1 / b.high;
    double head = f64_leading_bits(a.high * inverse, PAIR_HALF_BITS);
    struct pair divisor = pair_halves(b.high);
    double rest = ((a.high - head * divisor.high) - head * divisor.low) + (a.low - head * b.low);
    return pair_ordered_sum(head, rest * inverse);
}

SCALAR_INLINE struct pair pair_sqrt(struct pair a)
{
    double root = sqrt(a.high);
    struct pair square = pair_product(root, root);
    double rest = ((a.high - square.high) - square.low) + a.low;
    /* The addend changes no root but zero, where it prevents 0 / 0. */
    return pair_of(root, rest / (2 * root + F64_SMALLEST_NORMAL));
}

#endif
