/* sinh, cosh, tanh and their inverses. */
#ifndef TENSQ_SCALAR_MATH_HYPERBOLIC_H
#define TENSQ_SCALAR_MATH_HYPERBOLIC_H

#include "scalar/math/logarithm.h"

/* Where tanh leaves its own polynomial, and where it has rounded to 1. */
#define TANH_NEAR_F32 0.875f
#define TANH_SATURATED_F32 10.0f

/* From here on, sqrt(x^2 + 1) and sqrt(x^2 - 1) are x. */
#define HYPERBOLIC_LARGE 0x1p32

SCALAR_INLINE float math_sinh_f32(float x)
{
    double excess = expm1_wide(fabsf(x));
    return copysignf((float)(0.5 * (excess + excess / (excess + 1))), x);
}

SCALAR_INLINE float math_cosh_f32(float x)
{
    double growth = exp_wide(x);
    return (float)(0.5 * (growth + 1 / growth));
}

SCALAR_INLINE float math_tanh_f32(float x)
{
    float size = f32_clamp(fabsf(x), -1, TANH_SATURATED_F32), square = x * x;
    float near = fabsf(x) + fabsf(x) * (square * polynomial_tanh_f32(square));
    float shifted = size * (2 * MATH_LOG2_E_F32) + (F32_ROUNDER + F32_BIAS);
    float power = f32_from_bits(f32_to_bits(shifted) << F32_FRACTION_BITS);
    float excess = exp_excess_f32(2 * size, shifted - (F32_ROUNDER + F32_BIAS));
    float far = 1 - 2 / ((power + 1) + power * excess);
    return copysignf(fabsf(x) >= TANH_NEAR_F32 ? far : near, x);
}

SCALAR_INLINE float math_asinh_f32(float x)
{
    double size = fabsf(x);
    float result = copysignf((float)log_wide(size + sqrt(size * size + 1)), x);
    return fabsf(x) >= F32_CUBE_VANISHES && fabsf(x) < f32_infinity() ? result : x;
}

SCALAR_INLINE float math_acosh_f32(float x)
{
    float result = (float)log_wide(x + sqrt((double)x * x - 1));
    result = x < f32_infinity() ? result : x;
    return x < 1 ? f32_nan() : result;
}

SCALAR_INLINE float math_atanh_f32(float x)
{
    float size = fabsf(x);
    float result = (float)(0.5 * log_wide((1 + (double)size) / (1 - (double)size)));
    result = size < F32_CUBE_VANISHES ? size : result;
    result = size < 1 ? result : f32_nan();
    return copysignf(size == 1 ? f32_infinity() : result, x);
}

/* sinh and cosh, not normalised, each divided by 2^exponent. */
struct hyperbolic {
    struct pair sinh, cosh;
    double exponent;
};

/* For 0 <= x < 5000. By the addition formulas at k ln(2) and r, with q = 4^-k, the two are
 * (1 -+ q) cosh(r) + (1 +- q) sinh(r) times 2^(k - 1). The terms that cancel are exact. */
SCALAR_INLINE struct hyperbolic hyperbolic_evaluate(double x)
{
    struct exp_argument argument = exp_reduce(x);
    double r = argument.r, square = r * r, q = exp_power_beside_one(-2 * argument.k);
    double odd = r * square * polynomial_sinh_f64(square);
    double even = 0.5 * square + square * square * polynomial_cosh_f64(square);
    double sinh_rest = odd + argument.correction * (1 + even);
    double cosh_rest = even + argument.correction * (r + odd);

    struct pair minus = pair_ordered_sum(1, -q), plus = pair_ordered_sum(1, q);
    struct pair rising = pair_ordered_sum(r, q * r), falling = pair_ordered_sum(r, -q * r);
    struct hyperbolic result = {pair_ordered_add(minus, rising), pair_ordered_add(plus, falling),
                                argument.k - 1};
    result.sinh.low = (result.sinh.low + plus.high * sinh_rest) + minus.high * cosh_rest;
    result.cosh.low = (result.cosh.low + minus.high * sinh_rest) + plus.high * cosh_rest;
    return result;
}

SCALAR_INLINE double math_sinh_f64(double x)
{
    struct hyperbolic parts = hyperbolic_evaluate(f64_limit(fabs(x), EXP_LIMIT_F64));
    double result = copysign(f64_scale(pair_round(parts.sinh), parts.exponent), x);
    return fabs(x) < F64_CUBE_VANISHES ? x : result;
}

SCALAR_INLINE double math_cosh_f64(double x)
{
    struct hyperbolic parts = hyperbolic_evaluate(f64_limit(fabs(x), EXP_LIMIT_F64));
    return f64_scale(pair_round(parts.cosh), parts.exponent);
}

/* t / (t + 2) with t = exp(2 |x|) - 1, both divided by 2^k. */
SCALAR_INLINE double math_tanh_f64(double x)
{
    struct exp_argument argument = exp_reduce(f64_limit(2 * fabs(x), EXP_NEGLIGIBLE));
    struct pair excess = exp_excess(argument);
    double unit = f64_power_of_two(-argument.k);
    struct pair above = pair_normalise(pair_ordered_add(pair_ordered_sum(1, -unit), excess));
    struct pair below = pair_normalise(pair_ordered_add(pair_ordered_sum(1, unit), excess));
    double result = copysign(pair_divide(above, below).high, x);
    return fabs(x) < F64_CUBE_VANISHES ? x : result;
}

/* log(x + sqrt(x^2 + unit)) for a finite x >= 0 and a unit of 1 or -1. */
SCALAR_INLINE double hyperbolic_inverse(double x, double unit)
{
    bool large = x > HYPERBOLIC_LARGE;
    struct pair root = pair_sqrt(pair_add(pair_product(x, x), pair_of(unit, 0)));
    struct pair sum = pair_add(root, pair_of(x, 0));
    struct log_argument argument = log_reduce_pair(pair_select(large, pair_of(x, 0), sum));
    argument.exponent += large ? 1 : 0;
    return pair_round(log_evaluate(argument));
}

SCALAR_INLINE double math_asinh_f64(double x)
{
    double result = copysign(hyperbolic_inverse(fabs(x), 1), x);
    return fabs(x) >= F64_CUBE_VANISHES && f64_is_finite(x) ? result : x;
}

SCALAR_INLINE double math_acosh_f64(double x)
{
    double result = hyperbolic_inverse(x, -1);
    result = x < f64_infinity() ? result : x;
    return x < 1 ? f64_nan() : result;
}

/* log(1 + 2 x / (1 - x)) / 2. */
SCALAR_INLINE double math_atanh_f64(double x)
{
    double size = fabs(x);
    struct pair ratio = pair_divide(pair_of(2 * size, 0), pair_ordered_sum(1, -size));
    struct pair sum = pair_add(ratio, pair_of(1, 0));
    double result = 0.5 * pair_round(log_evaluate(log_reduce_pair(sum)));
    result = size < F64_CUBE_VANISHES ? size : result;
    result = size < 1 ? result : f64_nan();
    return copysign(size == 1 ? f64_infinity() : result, x);
}

#endif
