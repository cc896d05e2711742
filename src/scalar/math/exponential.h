/* exp, exp2, expm1 and the logistic functions.
 *
 * Each writes its argument as k ln(2) + r with a whole k and |r| <= ln(2) / 2, takes a polynomial
 * in r, and puts k into the exponent. */
#ifndef TENSQ_SCALAR_MATH_EXPONENTIAL_H
#define TENSQ_SCALAR_MATH_EXPONENTIAL_H

#include "scalar/math/coefficients.h"
#include "scalar/math/pair.h"

/* Beyond these arguments every result is zero or infinite, whether the base is 2 or e. */
#define EXP_LIMIT_F32 170.0f
#define EXP_LIMIT_F64 1200.0

/* Beyond this, exp(-x) is lost beside 1 in either precision. */
#define EXP_NEGLIGIBLE 64.0f

/* Leaves k with the bias of two exponent fields, as exp_scale_f32 wants it. */
#define EXP_ROUNDER_F32 (F32_ROUNDER + 2 * F32_BIAS)

/* x * 2^k, given k + EXP_ROUNDER_F32. Two factors reach the subnormals and infinity. */
SCALAR_INLINE float exp_scale_f32(float x, float shifted)
{
    uint32_t biased = f32_to_bits(shifted), first = biased >> 1 << F32_FRACTION_BITS;
    return x * f32_from_bits(first) * f32_from_bits((biased << F32_FRACTION_BITS) - first);
}

/* x - k ln(2). */
SCALAR_INLINE float exp_remainder_f32(float x, float k)
{
    return (x - k * MATH_LN2_F32_PART1) - k * MATH_LN2_F32_PART2;
}

/* exp(r) - 1, for such a remainder. */
SCALAR_INLINE float exp_growth_f32(float r)
{
    return r + r * r * polynomial_exp_f32(r);
}

SCALAR_INLINE float exp_excess_f32(float x, float k)
{
    return exp_growth_f32(exp_remainder_f32(x, k));
}

/* Gives the remainder of any x, and its k as exp_scale_f32 wants it. */
SCALAR_INLINE float exp_reduce_f32(float x, float *shifted)
{
    float clamped = f32_clamp(x, -EXP_LIMIT_F32, EXP_LIMIT_F32);
    *shifted = clamped * MATH_LOG2_E_F32 + EXP_ROUNDER_F32;
    return exp_remainder_f32(clamped, *shifted - EXP_ROUNDER_F32);
}

SCALAR_INLINE float exp_finish_f32(float x, float growth, float shifted)
{
    float result = exp_scale_f32(1 + growth, shifted);
    /* exp(x) > x for every finite x, so a maximum brings back the NaN that the clamp dropped. */
    return result > x ? result : x;
}

SCALAR_INLINE float math_exp_f32(float x)
{
    float shifted, r = exp_reduce_f32(x, &shifted);
    return exp_finish_f32(x, exp_growth_f32(r), shifted);
}

SCALAR_INLINE float math_exp2_f32(float x)
{
    float clamped = f32_clamp(x, -EXP_LIMIT_F32, EXP_LIMIT_F32);
    float shifted = clamped + EXP_ROUNDER_F32;
    float r = clamped - (shifted - EXP_ROUNDER_F32);
    float result = exp_scale_f32(1 + r * polynomial_exp2_f32(r), shifted);
    return result > x ? result : x;
}

/* With exp(-x) = 2^-k (1 + t), this is 2^k / (2^k + 1 + t), whose divisor is rounded only once. */
SCALAR_INLINE float math_sigmoid_f32(float x)
{
    float clamped = f32_clamp(x, -EXP_LIMIT_F32, EXP_NEGLIGIBLE);
    float shifted = clamped * MATH_LOG2_E_F32 + EXP_ROUNDER_F32;
    float excess = exp_excess_f32(-clamped, EXP_ROUNDER_F32 - shifted);
    float power = exp_scale_f32(1, shifted), sum = 1 + power;
    float result = power / (sum + (excess + (power - (sum - 1))));
    return x == x ? result : x;
}

/* 2^x = power * (1 + excess). */
struct exp2_parts {
    double power, excess;
};

/* For |x| <= 1000. */
SCALAR_INLINE struct exp2_parts exp2_split_wide(double x)
{
    double shifted = x + (F64_ROUNDER + F64_BIAS);
    double r = x - (shifted - (F64_ROUNDER + F64_BIAS));
    struct exp2_parts parts = {f64_from_bits(f64_to_bits(shifted) << F64_FRACTION_BITS),
                               r * polynomial_exp2_wide(r)};
    return parts;
}

SCALAR_INLINE double exp2_wide(double x)
{
    struct exp2_parts parts = exp2_split_wide(x);
    return parts.power * (1 + parts.excess);
}

SCALAR_INLINE double expm1_wide(float x)
{
    struct exp2_parts parts = exp2_split_wide(f32_limit(x, EXP_LIMIT_F32) * MATH_LOG2_E);
    return (parts.power - 1) + parts.power * parts.excess;
}

SCALAR_INLINE double exp_wide(float x)
{
    return exp2_wide(f32_limit(x, EXP_LIMIT_F32) * MATH_LOG2_E);
}

SCALAR_INLINE float math_expm1_f32(float x)
{
    return copysignf((float)expm1_wide(x), x);
}

SCALAR_INLINE float math_silu_f32(float x)
{
    double divisor = 1 + exp_wide(-x);
    return (float)(x / (x < -EXP_LIMIT_F32 ? f64_infinity() : divisor));
}

/* k ln(2) + r + correction, with the correction so small that its square can be ignored. */
struct exp_argument {
    double k, r, correction;
};

/* For |x| < 5000, where k times the first part of ln(2) is exact. */
SCALAR_INLINE struct exp_argument exp_reduce(double x)
{
    double k = f64_nearest_whole(x * MATH_LOG2_E);
    struct exp_argument argument = {k, x - k * MATH_LN2_PART1, k * -MATH_LN2_PART2};
    return argument;
}

SCALAR_INLINE struct exp_argument exp_reduce_pair(struct pair x, double limit)
{
    struct exp_argument argument = exp_reduce(f64_limit(x.high, limit));
    argument.correction += fabs(x.high) < limit ? x.low : 0;
    return argument;
}

/* exp(r + correction) - 1, not normalised. */
SCALAR_INLINE struct pair exp_excess(struct exp_argument argument)
{
    double r = argument.r, curve = r * r * polynomial_exp_f64(r);
    return pair_of(r, curve + argument.correction * ((1 + r) + curve));
}

/* exp(r + correction), not normalised. */
SCALAR_INLINE struct pair exp_significand(struct exp_argument argument)
{
    struct pair excess = exp_excess(argument), sum = pair_ordered_sum(1, excess.high);
    return pair_of(sum.high, sum.low + excess.low);
}

SCALAR_INLINE double exp_evaluate(struct exp_argument argument)
{
    return f64_scale(pair_round(exp_significand(argument)), argument.k);
}

/* 2^k, but never so small that sums and products with it turn subnormal. */
SCALAR_INLINE double exp_power_beside_one(double k)
{
    const double negligible = 200;
    return f64_power_of_two(f64_limit(k, negligible));
}

SCALAR_INLINE double math_exp_f64(double x)
{
    return exp_evaluate(exp_reduce(f64_limit(x, EXP_LIMIT_F64)));
}

SCALAR_INLINE double math_exp2_f64(double x)
{
    double limited = f64_limit(x, EXP_LIMIT_F64), k = f64_nearest_whole(limited);
    struct pair r = pair_times(pair_of(MATH_LN2, MATH_LN2_LOW), limited - k);
    struct exp_argument argument = {k, r.high, r.low};
    return exp_evaluate(argument);
}

/* 2^k ((1 - 2^-k) + excess), in which the terms that cancel are exact. */
SCALAR_INLINE double math_expm1_f64(double x)
{
    double limited = x < -EXP_NEGLIGIBLE ? -EXP_NEGLIGIBLE : f64_limit(x, EXP_LIMIT_F64);
    struct exp_argument argument = exp_reduce(limited);
    struct pair base = pair_sum(1, -exp_power_beside_one(-argument.k));
    double sum = pair_round(pair_ordered_add(base, exp_excess(argument)));
    return copysign(f64_scale(sum, argument.k), x);
}

/* factor / (1 + exp(-x)). With exp(-x) = 2^k (1 + excess), that is 2^-k factor over
 * 2^-k + 1 + excess. The scaling comes last, so that a subnormal result is rounded there. */
SCALAR_INLINE double logistic_times(double x, double factor)
{
    double limited = x > EXP_NEGLIGIBLE ? EXP_NEGLIGIBLE : f64_limit(x, EXP_LIMIT_F64);
    struct exp_argument argument = exp_reduce(-limited);
    struct pair base = pair_sum(1, exp_power_beside_one(-argument.k));
    double divisor = pair_round(pair_ordered_add(base, exp_excess(argument)));
    return f64_scale(factor / divisor, -argument.k);
}

SCALAR_INLINE double math_sigmoid_f64(double x)
{
    return logistic_times(x, 1);
}

SCALAR_INLINE double math_silu_f64(double x)
{
    /* Past the limit the true factor is zero, whatever the size of x. */
    return x < -EXP_LIMIT_F64 ? x * 0 : logistic_times(x, x);
}

#endif
