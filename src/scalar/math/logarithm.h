/* log, log2, log10 and log1p.
 *
 * Each writes its argument as 2^exponent (1 + f) with 1 + f in [sqrt(1/2), sqrt(2)). In double,
 * log(1 + f) is then 2 atanh(t / 2) with t = f / (1 + f / 2), an odd series that ends soon. */
#ifndef TENSQ_SCALAR_MATH_LOGARITHM_H
#define TENSQ_SCALAR_MATH_LOGARITHM_H

#include "scalar/math/exponential.h"

/* Below this, log(1 + x) is x to well within a float's last place. */
#define LOG1P_LINEAR_F32 0x1p-28f

/* Short enough for the cube of the leading bits to be exact. */
enum { LOG_HEAD_BITS = 17 };

/* `ordinary` if x is positive and finite, else what every logarithm gives for such an x. */
SCALAR_INLINE float log_special_f32(float x, float ordinary)
{
    float result = x < f32_infinity() ? ordinary : x;
    result = x < 0 ? f32_nan() : result;
    return x == 0 ? -f32_infinity() : result;
}

SCALAR_INLINE double log_special_f64(double x, double ordinary)
{
    double result = x < f64_infinity() ? ordinary : x;
    result = x < 0 ? f64_nan() : result;
    return x == 0 ? -f64_infinity() : result;
}

SCALAR_INLINE float math_log_f32(float x)
{
    const uint32_t lowest = f32_to_bits(MATH_SQRT_HALF_F32);
    const uint32_t fraction_mask = (UINT32_C(1) << F32_FRACTION_BITS) - 1;
    /* A subnormal is made normal, and its exponent taken back below what the field can hold: the
     * sign bit extends it. */
    uint32_t raised = f32_to_bits(x * 0x1p23f) - (F32_FRACTION_BITS << F32_FRACTION_BITS);
    uint32_t offset = (x < F32_SMALLEST_NORMAL ? raised : f32_to_bits(x)) - lowest;
    float exponent = (float)((int32_t)offset >> F32_FRACTION_BITS);
    float f = f32_from_bits((offset & fraction_mask) + lowest) - 1;
    float small = f * f * polynomial_log_f32(f) + exponent * MATH_LN2_F32_PART2;
    return log_special_f32(x, exponent * MATH_LN2_F32_PART1 + (f + small));
}

/* 2^exponent (1 + f). */
struct log_argument {
    double exponent;
    struct pair f;
};

/* For a positive normal x. */
SCALAR_INLINE struct log_argument log_reduce_normal(double x)
{
    const uint64_t lowest = f64_to_bits(MATH_SQRT_HALF);
    const uint64_t fraction_mask = (UINT64_C(1) << F64_FRACTION_BITS) - 1;
    uint64_t offset = f64_to_bits(x) + (f64_to_bits(1) - lowest);
    double f = f64_from_bits((offset & fraction_mask) + lowest) - 1;
    struct log_argument argument = {f64_exponent_of_bits(offset), pair_of(f, 0)};
    return argument;
}

/* For a positive finite x. */
SCALAR_INLINE struct log_argument log_reduce(double x)
{
    bool subnormal = x < F64_SMALLEST_NORMAL;
    struct log_argument argument = log_reduce_normal(x * (subnormal ? 0x1p52 : 1));
    argument.exponent -= subnormal ? F64_FRACTION_BITS : 0;
    return argument;
}

/* For a normalised pair whose high part is positive and normal. */
SCALAR_INLINE struct log_argument log_reduce_pair(struct pair x)
{
    struct log_argument argument = log_reduce_normal(x.high);
    argument.f = pair_ordered_sum(argument.f.high, f64_scale(x.low, -argument.exponent));
    return argument;
}

/* For a positive normal x. */
SCALAR_INLINE double log_wide(double x)
{
    struct log_argument argument = log_reduce_normal(x);
    double t = argument.f.high / (1 + 0.5 * argument.f.high), square = t * t;
    return argument.exponent * MATH_LN2 + (t + t * square * polynomial_log_wide(square));
}

SCALAR_INLINE float math_log2_f32(float x)
{
    return log_special_f32(x, (float)(log_wide(x) * MATH_LOG2_E));
}

SCALAR_INLINE float math_log10_f32(float x)
{
    return log_special_f32(x, (float)(log_wide(x) * MATH_LOG10_E));
}

SCALAR_INLINE float math_log1p_f32(float x)
{
    float result = log_special_f32(1 + x, (float)log_wide(1 + (double)x));
    return fabsf(x) < LOG1P_LINEAR_F32 ? x : result;
}

/* f - head (1 + f / 2), without cancellation, for a head of LOG_HEAD_BITS that is close to t. */
SCALAR_INLINE double log_residual(struct pair f, double head)
{
    struct pair halves = pair_halves(f.high);
    double half = 0.5 * head;
    return (((f.high - head) - half * halves.high) - half * halves.low) + (f.low - half * f.low);
}

/* log(1 + f) to about 57 bits, with a high part of LOG_HEAD_BITS. */
SCALAR_INLINE struct pair log_significand(struct pair f)
{
    double t = f.high / (1 + 0.5 * f.high), square = t * t;
    double head = f64_leading_bits(t, LOG_HEAD_BITS);
    /* 1 / (1 + f / 2) equals 1 - t / 2, which saves a division. */
    double rest = log_residual(f, head) * (1 - 0.5 * t);
    return pair_of(head, rest + t * square * polynomial_log_f64(square));
}

SCALAR_INLINE struct pair log_of_power_of_two(double exponent)
{
    return pair_of(exponent * MATH_LN2_PART1, exponent * MATH_LN2_PART2);
}

/* The natural logarithm to about 57 bits, not normalised. */
SCALAR_INLINE struct pair log_evaluate(struct log_argument argument)
{
    return pair_ordered_add(log_of_power_of_two(argument.exponent), log_significand(argument.f));
}

/* The natural logarithm to about 65 bits, normalised, for powers to magnify. The series is summed
 * at the head of t, whose square and cube are exact, and the addition formula of atanh gives the
 * step from there. */
SCALAR_INLINE struct pair log_evaluate_precisely(struct log_argument argument)
{
    double f = argument.f.high, divisor = 1 + 0.5 * f;
    double head = f64_leading_bits(f / divisor, LOG_HEAD_BITS), square = head * head;
    double step = log_residual(argument.f, head) / (divisor - 0.25 * head * f);
    struct pair factor = pair_ordered_sum(MATH_TWELFTH, square * polynomial_log_precise(square));
    factor.low += MATH_TWELFTH_LOW;
    struct pair curve = pair_times(factor, square * head);
    struct pair series = pair_ordered_sum(head, curve.high);
    series.low += curve.low + (step + step * step * step * MATH_TWELFTH);
    return pair_normalise(pair_ordered_add(log_of_power_of_two(argument.exponent), series));
}

SCALAR_INLINE double math_log_f64(double x)
{
    return log_special_f64(x, pair_round(log_evaluate(log_reduce(x))));
}

/* The logarithm in a base in which 2 and e have the given logarithms, whose high parts are short
 * enough to multiply exactly. */
SCALAR_INLINE double log_in_base(double x, struct pair of_two, struct pair of_e)
{
    struct log_argument argument = log_reduce(x);
    struct pair natural = log_significand(argument.f);
    struct pair whole = pair_of(argument.exponent * of_two.high, argument.exponent * of_two.low);
    struct pair part =
        pair_of(natural.high * of_e.high, natural.high * of_e.low + natural.low * pair_round(of_e));
    return log_special_f64(x, pair_round(pair_ordered_add(whole, part)));
}

SCALAR_INLINE double math_log2_f64(double x)
{
    return log_in_base(x, pair_of(1, 0), pair_of(MATH_LOG2_E_PART1, MATH_LOG2_E_PART2));
}

SCALAR_INLINE double math_log10_f64(double x)
{
    return log_in_base(x, pair_of(MATH_LOG10_2_PART1, MATH_LOG10_2_PART2),
                       pair_of(MATH_LOG10_E_PART1, MATH_LOG10_E_PART2));
}

SCALAR_INLINE double math_log1p_f64(double x)
{
    struct pair sum = pair_sum(1, x);
    double result = pair_round(log_evaluate(log_reduce_pair(sum)));
    return log_special_f64(sum.high, copysign(result, x));
}

#endif
