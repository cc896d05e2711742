/* erf and gelu. Near zero erf is a polynomial; further out it is 1 - erfc, where erfc needs fewer
 * digits the smaller it gets. */
#ifndef TENSQ_SCALAR_MATH_ERROR_FUNCTION_H
#define TENSQ_SCALAR_MATH_ERROR_FUNCTION_H

#include "scalar/math/exponential.h"

#define ERF_NEAR 0.875f

/* From these on, erf has rounded to 1. */
#define ERF_SATURATED_F32 4.0f
#define ERF_SATURATED_F64 6.0

/* Beyond this, x times the normal distribution's tail is below every float. */
#define GELU_SATURATED_F32 16.0f

SCALAR_INLINE float math_erf_f32(float x)
{
    float size = fabsf(x), near = size + size * polynomial_erf_near_f32(x * x);
    float exponent = polynomial_erf_far_f32(f32_clamp(size, -1, ERF_SATURATED_F32) - 1);
    float shifted = exponent + (F32_ROUNDER + F32_BIAS);
    float r = exponent - (shifted - (F32_ROUNDER + F32_BIAS));
    float power = f32_from_bits(f32_to_bits(shifted) << F32_FRACTION_BITS);
    float far = 1 - power * (1 + r * polynomial_exp2_f32(r));
    return copysignf(size >= ERF_NEAR ? far : near, x);
}

SCALAR_INLINE double math_erf_f64(double x)
{
    double size = f64_limit(fabs(x), ERF_SATURATED_F64), square = size * size;
    double near = size + size * polynomial_erf_near_f64(square);
    struct exp_argument argument = exp_reduce(-square);
    double bell = (1 + pair_round(exp_excess(argument))) * f64_power_of_two(argument.k);
    double far = 1 - bell * polynomial_erf_far_f64((size - 1) / (size + 3));
    return copysign(size >= ERF_NEAR ? far : near, x);
}

/* x Phi(x). Taking the tail itself is quicker than a double erf, and nothing cancels. */
SCALAR_INLINE float math_gelu_f32(float x)
{
    double size = f32_limit(fabsf(x), GELU_SATURATED_F32), u = 1 / (size + 4);
    double bell = exp2_wide(size * size * (-0.5 * MATH_LOG2_E));
    double tail = size < GELU_SATURATED_F32 ? bell * (u * polynomial_normal_tail_wide(u)) : 0;
    return (float)(x * (x < 0 ? tail : 1 - tail));
}

SCALAR_INLINE double math_gelu_f64(double x)
{
    return 0.5 * x * (1 + math_erf_f64(x * MATH_SQRT_HALF));
}

#endif
