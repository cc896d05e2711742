/* pow, cbrt, rsqrt and hypot.
 *
 * All but rsqrt err by less than one unit in the last place, so a result that the type can hold
 * comes out exactly. */
#ifndef TENSQ_SCALAR_MATH_POWER_H
#define TENSQ_SCALAR_MATH_POWER_H

#include "scalar/math/logarithm.h"

/* With an exponent this large, every base but 1 and -1 overflows or underflows. */
#define POW_EXPONENT_LIMIT 0x1p70f

/* Short enough for the cube of the guess to be exact. */
enum { CBRT_GUESS_BITS = 17 };

/* a^b by C99's rules, given |a|^b for a finite non-zero a and a b that is not NaN. */
SCALAR_INLINE float pow_special_f32(float a, float b, float ordinary)
{
    /* From 2^23 on every float is whole. Below, adding 2^23 moves the units to the last bit. */
    float size = fabsf(b), shift = size < 0x1p23f ? 0x1p23f : 0, shifted = size + shift;
    bool whole = shifted - shift == size;
    uint32_t odd = f32_to_bits(whole && size < 0x1p24f ? shifted : 0) << 31;
    float result = a < 0 && !whole ? f32_nan() : ordinary;
    result = a == 0 ? (b < 0 ? f32_infinity() : 0) : result;
    result = fabsf(a) == f32_infinity() ? (b < 0 ? 0 : f32_infinity()) : result;
    result = a != a || b != b ? f32_nan() : f32_flip_sign(result, f32_to_bits(a) & odd);
    return a == 1 || b == 0 ? 1 : result;
}

SCALAR_INLINE double pow_special_f64(double a, double b, double ordinary)
{
    double size = fabs(b), shift = size < 0x1p52 ? 0x1p52 : 0, shifted = size + shift;
    bool whole = shifted - shift == size;
    uint64_t odd = f64_to_bits(whole && size < 0x1p53 ? shifted : 0) << 63;
    double result = a < 0 && !whole ? f64_nan() : ordinary;
    result = a == 0 ? (b < 0 ? f64_infinity() : 0) : result;
    result = f64_is_infinite(a) ? (b < 0 ? 0 : f64_infinity()) : result;
    result = a != a || b != b ? f64_nan() : f64_flip_sign(result, f64_to_bits(a) & odd);
    return a == 1 || b == 0 ? 1 : result;
}

/* The base-2 logarithm of |a|^b, from the natural one of |a|. */
SCALAR_INLINE double pow_exponent_f32(double logarithm, float b)
{
    return f64_limit(logarithm * (f32_limit(b, POW_EXPONENT_LIMIT) * MATH_LOG2_E), EXP_LIMIT_F32);
}

SCALAR_INLINE float math_pow_f32(float a, float b)
{
    return pow_special_f32(a, b, (float)exp2_wide(pow_exponent_f32(log_wide(fabsf(a)), b)));
}

SCALAR_INLINE double math_pow_f64(double a, double b)
{
    struct pair logarithm = log_evaluate_precisely(log_reduce(fabs(a)));
    struct pair exponent = pair_times(logarithm, f64_limit(b, POW_EXPONENT_LIMIT));
    return pow_special_f64(a, b, exp_evaluate(exp_reduce_pair(exponent, EXP_LIMIT_F64)));
}

/* For a positive normal x = 8^k m with m in [1/2, 4). */
SCALAR_INLINE double cbrt_normal(double x)
{
    double k = f64_nearest_whole(f64_exponent_of_bits(f64_to_bits(x)) * (1.0 / 3));
    uint64_t step = f64_to_bits(k + F64_ROUNDER) << F64_FRACTION_BITS;
    double m = f64_from_bits(f64_to_bits(x) - 3 * step);
    double guess = f64_leading_bits(polynomial_cbrt_guess(m), CBRT_GUESS_BITS);
    double cube = guess * guess * guess, miss = (m - cube) / cube;
    double root = guess + guess * miss * polynomial_cbrt_correction(miss);
    return f64_from_bits(f64_to_bits(root) + step);
}

SCALAR_INLINE float math_cbrt_f32(float x)
{
    float result = copysignf((float)cbrt_normal(fabsf(x)), x);
    return x != 0 && fabsf(x) < f32_infinity() ? result : x;
}

SCALAR_INLINE double math_cbrt_f64(double x)
{
    bool subnormal = fabs(x) < F64_SMALLEST_NORMAL;
    double root = cbrt_normal(fabs(x) * (subnormal ? 0x1p54 : 1)) * (subnormal ? 0x1p-18 : 1);
    return x != 0 && f64_is_finite(x) ? copysign(root, x) : x;
}

SCALAR_INLINE float math_rsqrt_f32(float x)
{
    return 1 / sqrtf(x);
}

SCALAR_INLINE double math_rsqrt_f64(double x)
{
    return 1 / sqrt(x);
}

SCALAR_INLINE float math_hypot_f32(float a, float b)
{
    float result = (float)sqrt((double)a * a + (double)b * b);
    return fabsf(a) == f32_infinity() || fabsf(b) == f32_infinity() ? f32_infinity() : result;
}

/* The even k for which a / 2^k and b / 2^k can be squared in pairs. It is 0 for usual sizes. */
SCALAR_INLINE double hypot_exponent(double a, double b)
{
    double size = fabs(a) + fabs(b);
    return (size > 0x1p300 ? 600.0 : 0.0) - (size < 0x1p-300 ? 600.0 : 0.0);
}

/* (a^2 + b^2) / 4^k. */
SCALAR_INLINE struct pair hypot_square(double a, double b, double k)
{
    double factor = f64_power_of_two(-k), x = a * factor, y = b * factor;
    return pair_add(pair_product(x, x), pair_product(y, y));
}

SCALAR_INLINE double math_hypot_f64(double a, double b)
{
    double k = hypot_exponent(a, b);
    double result = pair_round(pair_sqrt(hypot_square(a, b, k))) * f64_power_of_two(k);
    return f64_is_infinite(a) || f64_is_infinite(b) ? f64_infinity() : result;
}

#endif
