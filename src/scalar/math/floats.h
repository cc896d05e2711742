/* Signs, limits, whole numbers and powers of two, in forms that vectorise on every instruction
 * set. No float is ever cast to an integer: that is undefined out of range, and AVX2 cannot do it
 * in 64 bits. */
#ifndef TENSQ_SCALAR_MATH_FLOATS_H
#define TENSQ_SCALAR_MATH_FLOATS_H

#include "scalar/bits.h"

/* Adding a rounder to a small number rounds it to a whole one, and leaves that in the low bits of
 * the sum, in two's complement. Such a sum is called `shifted`. */
#define F32_ROUNDER 0x1.8p23f
#define F64_ROUNDER 0x1.8p52

#define F32_SMALLEST_NORMAL 0x1p-126f
#define F64_SMALLEST_NORMAL 0x1p-1022

/* Below these, x + x^3 rounds to x. */
#define F32_CUBE_VANISHES 0x1p-13f
#define F64_CUBE_VANISHES 0x1p-27

SCALAR_INLINE float f32_infinity(void)
{
    return f32_from_bits(F32_INFINITY);
}

SCALAR_INLINE double f64_infinity(void)
{
    return f64_from_bits(F64_INFINITY);
}

SCALAR_INLINE float f32_nan(void)
{
    return f32_from_bits(F32_QUIET_NAN);
}

SCALAR_INLINE double f64_nan(void)
{
    return f64_from_bits(F64_QUIET_NAN);
}

SCALAR_INLINE bool f64_is_finite(double x)
{
    return fabs(x) < f64_infinity();
}

SCALAR_INLINE bool f64_is_infinite(double x)
{
    return fabs(x) == f64_infinity();
}

/* x, negated if the top bit of `bits` is set. */
SCALAR_INLINE float f32_flip_sign(float x, uint32_t bits)
{
    return f32_from_bits(f32_to_bits(x) ^ (bits & F32_SIGN));
}

SCALAR_INLINE double f64_flip_sign(double x, uint64_t bits)
{
    return f64_from_bits(f64_to_bits(x) ^ (bits & F64_SIGN));
}

/* One of two numbers, by the lowest of `bits`. SSE2 cannot compare 64-bit integers. */
SCALAR_INLINE double f64_by_parity(uint64_t bits, double if_odd, double if_even)
{
    uint64_t mask = 0 - (bits & 1);
    return f64_from_bits((f64_to_bits(if_odd) & mask) | (f64_to_bits(if_even) & ~mask));
}

/* x within [low, high], for low < 0 < high. NaN becomes one of the bounds. Floats of one sign are
 * ordered as their bits are, and an integer minimum is a single instruction. */
SCALAR_INLINE float f32_clamp(float x, float low, float high)
{
    uint32_t bits = f32_to_bits(x), lowest = f32_to_bits(low);
    int32_t raised = (int32_t)(bits < lowest ? bits : lowest), highest = (int32_t)f32_to_bits(high);
    return f32_from_bits((uint32_t)(raised < highest ? raised : highest));
}

/* x within [-bound, bound]. NaN stays NaN. */
SCALAR_INLINE float f32_limit(float x, float bound)
{
    return fabsf(x) > bound ? copysignf(bound, x) : x;
}

SCALAR_INLINE double f64_limit(double x, double bound)
{
    return fabs(x) > bound ? copysign(bound, x) : x;
}

/* The nearest whole number, for |x| < 2^51. */
SCALAR_INLINE double f64_nearest_whole(double x)
{
    return (x + F64_ROUNDER) - F64_ROUNDER;
}

/* x cut down to its leading `count` significant bits, so that products with it are exact. */
SCALAR_INLINE double f64_leading_bits(double x, int count)
{
    return f64_from_bits(f64_to_bits(x) & (UINT64_MAX << (F64_FRACTION_BITS + 1 - count)));
}

/* The unbiased exponent field of bits whose sign is clear. */
SCALAR_INLINE double f64_exponent_of_bits(uint64_t bits)
{
    double shifted = f64_from_bits(f64_to_bits(F64_ROUNDER) | bits >> F64_FRACTION_BITS);
    return shifted - (F64_ROUNDER + F64_BIAS);
}

/* 2^k for a whole k in [-1022, 1023]; -1023 gives 0. */
SCALAR_INLINE double f64_power_of_two(double k)
{
    return f64_from_bits(f64_to_bits(k + (F64_ROUNDER + F64_BIAS)) << F64_FRACTION_BITS);
}

/* x * 2^k for a whole k in [-2044, 2046]. Two factors reach the subnormals and infinity. */
SCALAR_INLINE double f64_scale(double x, double k)
{
    uint64_t biased = f64_to_bits(k + (F64_ROUNDER + 2 * F64_BIAS));
    uint64_t first = biased >> 1 << F64_FRACTION_BITS;
    return x * f64_from_bits(first) * f64_from_bits((biased << F64_FRACTION_BITS) - first);
}

#endif
