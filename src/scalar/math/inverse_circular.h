/* asin, acos, atan and atan2.
 *
 * Beyond 1/2, asin and acos use acos(x) = 2 asin(sqrt((1 - x) / 2)). The arctangents fold their
 * point into the first eighth of a turn, and rotate it back by a known angle to near the axis. */
#ifndef TENSQ_SCALAR_MATH_INVERSE_CIRCULAR_H
#define TENSQ_SCALAR_MATH_INVERSE_CIRCULAR_H

#include "scalar/math/coefficients.h"
#include "scalar/math/pair.h"

/* The slopes from which the rotation is by atan(1/2), and by atan(1). */
#define ATAN_MIDDLE_SLOPE 0.25
#define ATAN_STEEP_SLOPE 0.71875

/* asin(size) up to 1/2, and acos(size) beyond. */
SCALAR_INLINE double asin_folded_wide(float size)
{
    bool far = size > 0.5f;
    double square = far ? 0.5 - 0.5 * size : (double)size * size;
    return (far ? 2 * sqrt(square) : size) * (1 + square * polynomial_asin_wide(square));
}

SCALAR_INLINE float math_asin_f32(float x)
{
    double folded = asin_folded_wide(fabsf(x));
    return copysignf((float)(fabsf(x) > 0.5f ? MATH_HALF_PI - folded : folded), x);
}

SCALAR_INLINE float math_acos_f32(float x)
{
    double folded = copysign(asin_folded_wide(fabsf(x)), (double)x);
    double far = (x < 0 ? 2 * MATH_HALF_PI : 0) + folded;
    return (float)(fabsf(x) > 0.5f ? far : MATH_HALF_PI - folded);
}

/* atan(rise / run), for two numbers that are not negative, and not both zero or both infinite. */
SCALAR_INLINE double atan_first_quadrant_wide(double rise, double run)
{
    bool steep = rise > run;
    double small = steep ? run : rise, large = steep ? rise : run;
    bool diagonal = small > MATH_TAN_EIGHTH_PI * large;
    double t = (diagonal ? small - large : small) / (diagonal ? small + large : large);
    double square = t * t, near = t + t * square * polynomial_atan_wide(square);
    double angle = (diagonal ? 0.5 * MATH_HALF_PI : 0) + near;
    return steep ? MATH_HALF_PI - angle : angle;
}

SCALAR_INLINE float math_atan_f32(float x)
{
    return copysignf((float)atan_first_quadrant_wide(fabsf(x), 1), x);
}

SCALAR_INLINE float math_atan2_f32(float y, float x)
{
    double angle = atan_first_quadrant_wide(fabsf(y), fabsf(x));
    /* Two zeros or two infinities have no quotient. */
    angle = fabsf(y) == fabsf(x) ? (y == 0 ? 0 : 0.5 * MATH_HALF_PI) : angle;
    return copysignf((float)(copysignf(1, x) < 0 ? 2 * MATH_HALF_PI - angle : angle), y);
}

/* quarters * pi / 2 + sign * angle, not normalised, for 0, 1 or 2 quarters and a sign of 1 or -1.
 */
SCALAR_INLINE struct pair quarter_turns_plus(double quarters, double sign, struct pair angle)
{
    struct pair turns = pair_scale(pair_of(MATH_HALF_PI, MATH_HALF_PI_LOW), quarters);
    return pair_ordered_add(turns, pair_scale(angle, sign));
}

/* asin(size) up to 1/2, and acos(size) beyond; not normalised. */
SCALAR_INLINE struct pair asin_folded(double size)
{
    bool far = size > 0.5;
    double square = far ? 0.5 - 0.5 * size : size * size;
    struct pair r =
        pair_select(far, pair_scale(pair_sqrt(pair_of(square, 0)), 2), pair_of(size, 0));
    double curve = r.high * square * polynomial_asin_f64(square);
    return pair_of(r.high, curve + r.low * (1 + 0.5 * square));
}

SCALAR_INLINE double math_asin_f64(double x)
{
    struct pair folded = asin_folded(fabs(x));
    double far = pair_round(quarter_turns_plus(1, -1, folded));
    return copysign(fabs(x) > 0.5 ? far : pair_round(folded), x);
}

SCALAR_INLINE double math_acos_f64(double x)
{
    bool far = fabs(x) > 0.5;
    double sign = copysign(1.0, x);
    struct pair folded = asin_folded(fabs(x));
    return pair_round(quarter_turns_plus(far ? 1 - sign : 1, far ? sign : -sign, folded));
}

/* atan(small / large) to about 57 bits, not normalised, for 0 <= small <= large. The rotations
 * have tangents of 1/2 and 1, so that their products, and the difference, are exact. */
SCALAR_INLINE struct pair atan_first_octant(double small, double large)
{
    bool middle = small > ATAN_MIDDLE_SLOPE * large, steep = small > ATAN_STEEP_SLOPE * large;
    double slope = (middle ? 0.5 : 0) + (steep ? 0.5 : 0);
    struct pair base =
        pair_select(middle, pair_of(MATH_ATAN_HALF, MATH_ATAN_HALF_LOW), pair_of(0, 0));
    base = pair_select(steep, pair_of(0.5 * MATH_HALF_PI, 0.5 * MATH_HALF_PI_LOW), base);
    struct pair t =
        pair_divide(pair_of(small - slope * large, 0), pair_ordered_sum(large, slope * small));
    double square = t.high * t.high, curve = t.high * square * polynomial_atan_f64(square);
    return pair_ordered_add(base, pair_of(t.high, curve + t.low * (1 - square)));
}

SCALAR_INLINE double math_atan_f64(double x)
{
    const double as_good_as_infinite = 0x1p100;
    double size = f64_limit(fabs(x), as_good_as_infinite);
    bool steep = size > 1;
    struct pair angle = atan_first_octant(steep ? 1 : size, steep ? size : 1);
    return copysign(pair_round(quarter_turns_plus(steep ? 1 : 0, steep ? -1 : 1, angle)), x);
}

/* |atan2(y, x)|, not normalised, for arguments that are not NaN. */
SCALAR_INLINE struct pair atan2_size(double y, double x)
{
    bool steep = fabs(y) > fabs(x);
    double small = steep ? fabs(x) : fabs(y), large = steep ? fabs(y) : fabs(x);
    /* The quotient's remainder must not underflow, nor its divisor overflow. */
    double factor = large < 0x1p500 ? 0x1p500 : 0x1p-10;
    bool unbounded = large == f64_infinity();
    small = unbounded ? (small == large ? 1 : 0) : small * factor;
    large = unbounded || large == 0 ? 1 : large * factor;
    double side = copysign(1.0, x);
    return quarter_turns_plus(steep ? 1 : 1 - side, steep ? -side : side,
                              atan_first_octant(small, large));
}

SCALAR_INLINE double math_atan2_f64(double y, double x)
{
    double result = copysign(pair_round(atan2_size(y, x)), y);
    return x != x || y != y ? f64_nan() : result;
}

#endif
