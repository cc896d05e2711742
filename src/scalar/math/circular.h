/* sin, cos and tan.
 *
 * math_sin_T and its like vectorise, and are right unless math_angle_is_huge_T(x); then they
 * return anything, and the caller replaces it with math_sin_huge_T(x). */
#ifndef TENSQ_SCALAR_MATH_CIRCULAR_H
#define TENSQ_SCALAR_MATH_CIRCULAR_H

#include "scalar/math/angle.h"

/* sin(r) for |r| <= pi / 2, negated if the whole number in `shifted` is odd. */
SCALAR_INLINE float sin_after_half_turns(double r, double shifted)
{
    double square = r * r, sine = r * (1 + square * polynomial_sin_wide(square));
    return (float)f64_flip_sign(sine, f64_to_bits(shifted) << 63);
}

SCALAR_INLINE float math_sin_f32(float x)
{
    double shifted = x * (0.5 * MATH_TWO_OVER_PI) + F64_ROUNDER, halves = shifted - F64_ROUNDER;
    return sin_after_half_turns(angle_rest_wide(x, 2 * halves), shifted);
}

/* cos(x) = sin(x + pi / 2). */
SCALAR_INLINE float math_cos_f32(float x)
{
    double size = fabsf(x), shifted = (size * (0.5 * MATH_TWO_OVER_PI) + 0.5) + F64_ROUNDER;
    return sin_after_half_turns(angle_rest_wide(size, 2 * (shifted - F64_ROUNDER) - 1), shifted);
}

SCALAR_INLINE float math_tan_f32(float x)
{
    double size = fabsf(x), shifted = size * MATH_TWO_OVER_PI + F64_ROUNDER;
    double r = angle_rest_wide(size, shifted - F64_ROUNDER), square = r * r;
    double tangent = r * (1 + square * polynomial_tan_wide(square));
    return f32_flip_sign((float)f64_by_parity(f64_to_bits(shifted), -1 / tangent, tangent),
                         f32_to_bits(x));
}

/* For |r| <= pi / 4; not normalised. */
SCALAR_INLINE struct pair sin_near_zero(struct pair r)
{
    double square = r.high * r.high;
    double curve = r.high * square * polynomial_sin_f64(square);
    return pair_of(r.high, curve + r.low * (1 - 0.5 * square));
}

SCALAR_INLINE struct pair cos_near_zero(struct pair r)
{
    struct pair halves = pair_halves(r.high);
    double square = r.high * r.high;
    struct pair parabola = pair_ordered_sum(1, -0.5 * (halves.high * halves.high));
    double missed = 0.5 * (halves.low * (r.high + halves.high)) + r.high * r.low;
    double curve = square * square * polynomial_cos_f64(square);
    return pair_of(parabola.high, (parabola.low - missed) + curve);
}

SCALAR_INLINE double angle_sin(struct angle angle)
{
    double sine = pair_round(sin_near_zero(angle.rest));
    double cosine = pair_round(cos_near_zero(angle.rest));
    return f64_flip_sign(f64_by_parity(angle.quarters, cosine, sine), angle.quarters << 62);
}

SCALAR_INLINE double angle_cos(struct angle angle)
{
    angle.quarters++;
    return angle_sin(angle);
}

SCALAR_INLINE double angle_tan(struct angle angle)
{
    struct pair sine = pair_normalise(sin_near_zero(angle.rest));
    struct pair cosine = pair_normalise(cos_near_zero(angle.rest));
    bool odd = f64_by_parity(angle.quarters, 1, 0) != 0;
    struct pair ratio = pair_divide(pair_select(odd, cosine, sine), pair_select(odd, sine, cosine));
    return f64_flip_sign(ratio.high, angle.quarters << 63);
}

SCALAR_INLINE double math_sin_f64(double x)
{
    return f64_flip_sign(angle_sin(angle_reduce(fabs(x))), f64_to_bits(x));
}

SCALAR_INLINE double math_cos_f64(double x)
{
    return angle_cos(angle_reduce(fabs(x)));
}

SCALAR_INLINE double math_tan_f64(double x)
{
    return f64_flip_sign(angle_tan(angle_reduce(fabs(x))), f64_to_bits(x));
}

SCALAR_RARE double math_sin_huge_f64(double x)
{
    return f64_flip_sign(angle_sin(angle_reduce_any(fabs(x))), f64_to_bits(x));
}

SCALAR_RARE double math_cos_huge_f64(double x)
{
    return angle_cos(angle_reduce_any(fabs(x)));
}

SCALAR_RARE double math_tan_huge_f64(double x)
{
    return f64_flip_sign(angle_tan(angle_reduce_any(fabs(x))), f64_to_bits(x));
}

SCALAR_RARE float math_sin_huge_f32(float x)
{
    return (float)math_sin_huge_f64(x);
}

SCALAR_RARE float math_cos_huge_f32(float x)
{
    return (float)math_cos_huge_f64(x);
}

SCALAR_RARE float math_tan_huge_f32(float x)
{
    return (float)math_tan_huge_f64(x);
}

#endif
