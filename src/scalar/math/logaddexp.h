/* logaddexp. Where exp(a) + exp(b) is close to 1, as for the logarithms of two probabilities, the
 * quick formula cancels, and a slow one takes over. */
#ifndef TENSQ_SCALAR_MATH_LOGADDEXP_H
#define TENSQ_SCALAR_MATH_LOGADDEXP_H

#include "scalar/math/fixed.h"
#include "scalar/math/logarithm.h"

/* The quick formulas have the bits to spare for a result this much smaller than an operand. */
enum { LOGADDEXP_SLACK_F32 = 128, LOGADDEXP_SLACK_F64 = 4 };

SCALAR_INLINE float math_logaddexp_f32(float a, float b)
{
    /* Equal infinities have no difference. */
    double gap = a == b ? 0 : f64_limit(fabs((double)a - b), EXP_LIMIT_F32);
    double ratio = exp2_wide(gap * -MATH_LOG2_E);
    double excess = ratio >= 0x1p-18 ? log_wide(1 + ratio) : ratio - ratio * ratio / 2;
    return (float)((a > b ? a : b) + (gap == EXP_LIMIT_F32 ? 0 : excess));
}

/* larger + log(1 + exp(smaller - larger)), rounded once. */
SCALAR_INLINE double math_logaddexp_f64(double a, double b)
{
    double larger = a > b ? a : b, smaller = a > b ? b : a;
    struct exp_argument argument = exp_reduce_pair(pair_sum(smaller, -larger), EXP_LIMIT_F64);
    struct pair significand = pair_normalise(exp_significand(argument));
    double high = f64_scale(significand.high, argument.k);
    double low = f64_scale(significand.low, argument.k);
    struct pair sum = pair_ordered_sum(1, high);
    sum.low += low;
    struct pair excess = log_evaluate(log_reduce_pair(sum));
    /* Beside 1, a pair has no room for all the bits of a tiny ratio. */
    bool is_tiny = high < 0x1p-44;
    excess = pair_of(is_tiny ? high : excess.high, is_tiny ? low - high * high / 2 : excess.low);
    double result = pair_add(pair_of(larger, 0), excess).high;
    return f64_is_infinite(larger) && smaller == smaller ? larger : result;
}

SCALAR_INLINE bool math_logaddexp_cancels_f32(float a, float b, float result)
{
    return fabsf(result) * LOGADDEXP_SLACK_F32 < -(a > b ? a : b);
}

SCALAR_INLINE bool math_logaddexp_cancels_f64(double a, double b, double result)
{
    return fabs(result) * LOGADDEXP_SLACK_F64 < -(a > b ? a : b);
}

/* log1p(exp(smaller) - (1 - exp(larger))). The two terms are alike in size, and are taken in units
 * of a power of two a little above them. */
SCALAR_RARE double math_logaddexp_cancelled_f64(double a, double b)
{
    const double spare_bits = 3;
    const int few_terms = 20;
    bool is_deep = math_logaddexp_cancels_f64(a, b, math_logaddexp_f64(a, b) * 0x1p8);
    int terms = is_deep ? FIXED_FACTORIALS : few_terms;
    double near = -(a > b ? a : b), far = -(a > b ? b : a);
    double unit = log_reduce(near).exponent + spare_bits;
    struct fixed lack =
        fixed_multiply(fixed_of(f64_scale(near, -unit)), fixed_decay(fixed_of(near), terms));
    /* Too few halvings do no harm, but too many would make the rest negative. */
    double halvings = floor(far * (MATH_LOG2_E * (1 - 0x1p-40)));
    struct fixed rest =
        fixed_subtract(fixed_of(far), fixed_times(fixed_constant(FIXED_LN2), (uint64_t)halvings));
    struct fixed power =
        fixed_subtract(fixed_of(1), fixed_multiply(rest, fixed_decay(rest, terms)));
    power = fixed_multiply(power, fixed_of(f64_power_of_two(-halvings - unit)));
    return math_log1p_f64(f64_scale(fixed_distance(power, lack), unit));
}

/* The quick formula of float64 has 29 bits more, and seldom loses as many. */
SCALAR_RARE float math_logaddexp_cancelled_f32(float a, float b)
{
    double result = math_logaddexp_f64(a, b);
    return (float)(math_logaddexp_cancels_f64(a, b, result * 0x1p20)
                       ? math_logaddexp_cancelled_f64(a, b)
                       : result);
}

#endif
