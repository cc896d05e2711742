/* Complex exp and log, and the circular and hyperbolic functions.
 *
 * Growth is kept as a significand and an exponent until it has met its sine or cosine, so a part
 * overflows only if its true value does. */
#ifndef TENSQ_SCALAR_MATH_COMPLEX_EXPONENTIAL_H
#define TENSQ_SCALAR_MATH_COMPLEX_EXPONENTIAL_H

#include "scalar/math/circular.h"
#include "scalar/math/complex_arithmetic.h"
#include "scalar/math/hyperbolic.h"
#include "scalar/math/inverse_circular.h"

/* exp of this overflows even when multiplied by the smallest subnormal. */
#define COMPLEX_EXP_LIMIT 1500.0

/* From this real part on, tanh's has rounded to 1. */
#define COMPLEX_TANH_SATURATED 22.0

/* significand * factor * 2^k, for a factor below 2^200 and any whole k. */
SCALAR_INLINE double complex_grown_part(double significand, double factor, double k)
{
    /* The lift keeps a subnormal factor's digits. Limiting k then changes no result. */
    const double lift = 200, reach = 2000;
    return f64_scale(significand * (factor * f64_power_of_two(lift)), f64_limit(k - lift, reach));
}

/* cos(x) + i sin(x). */
SCALAR_RARE struct complex128 complex_on_circle(double x)
{
    struct angle angle = angle_reduce_any(fabs(x));
    return complex_of(angle_cos(angle), f64_flip_sign(angle_sin(angle), f64_to_bits(x)));
}

/* exp(x) * direction. */
SCALAR_RARE struct complex128 complex_grow(struct pair x, struct complex128 direction)
{
    struct exp_argument argument = exp_reduce_pair(x, COMPLEX_EXP_LIMIT);
    double significand = pair_round(exp_significand(argument));
    return complex_of(complex_grown_part(significand, direction.re, argument.k),
                      complex_grown_part(significand, direction.im, argument.k));
}

SCALAR_RARE struct complex128 complex_exp(struct complex128 z)
{
    if (z.im == 0)
        return complex_of(math_exp_f64(z.re), z.im);
    if (f64_is_infinite(z.re) && !f64_is_finite(z.im))
        return z.re > 0 ? complex_of(z.re, f64_nan()) : complex_of(0, z.im < 0 ? -0.0 : 0.0);
    return complex_grow(pair_of(z.re, 0), complex_on_circle(z.im));
}

/* log |z|, normalised, for a finite z that is not zero. */
SCALAR_RARE struct pair complex_log_size(struct complex128 z)
{
    double k = hypot_exponent(z.re, z.im);
    struct log_argument argument = log_reduce_pair(hypot_square(z.re, z.im, k));
    argument.exponent += 2 * k;
    return pair_scale(log_evaluate_precisely(argument), 0.5);
}

SCALAR_RARE struct complex128 complex_log(struct complex128 z)
{
    double angle = math_atan2_f64(z.im, z.re);
    if (complex_is_zero(z))
        return complex_of(-f64_infinity(), angle);
    if (!complex_is_finite(z))
        return complex_of(math_hypot_f64(z.re, z.im), angle);
    return complex_of(complex_log_size(z).high, angle);
}

/* sinh(x) * a + i cosh(x) * b, for factors of at most 1. */
SCALAR_RARE struct complex128 complex_hyperbolic_parts(double x, double a, double b)
{
    if (fabs(x) < F64_CUBE_VANISHES)
        return complex_of(x * a, b);
    struct hyperbolic parts = hyperbolic_evaluate(f64_limit(fabs(x), COMPLEX_EXP_LIMIT));
    return complex_of(complex_grown_part(copysign(pair_round(parts.sinh), x), a, parts.exponent),
                      complex_grown_part(pair_round(parts.cosh), b, parts.exponent));
}

SCALAR_RARE struct complex128 complex_sinh(struct complex128 z)
{
    if (!f64_is_finite(z.im) && (z.re == 0 || f64_is_infinite(z.re)))
        return complex_of(z.re == 0 ? z.re : f64_infinity(), f64_nan());
    if (z.re != z.re && z.im == 0)
        return z;
    struct complex128 turn = complex_on_circle(z.im);
    return complex_hyperbolic_parts(z.re, turn.re, turn.im);
}

SCALAR_RARE struct complex128 complex_cosh(struct complex128 z)
{
    if (!f64_is_finite(z.im) && z.re == 0)
        return complex_of(f64_nan(), 0);
    if (!f64_is_finite(z.im) && f64_is_infinite(z.re))
        return complex_of(f64_infinity(), f64_nan());
    if (z.re != z.re && z.im == 0)
        return z;
    struct complex128 turn = complex_on_circle(z.im);
    struct complex128 swapped = complex_hyperbolic_parts(z.re, turn.im, turn.re);
    return complex_of(swapped.im, swapped.re);
}

/* (sinh(x) cosh(x) + i sin(y) cos(y)) / (sinh(x)^2 + cos(y)^2), in which nothing cancels. */
SCALAR_RARE struct complex128 complex_tanh(struct complex128 z)
{
    if (f64_is_infinite(z.re) && !f64_is_finite(z.im))
        return complex_of(copysign(1.0, z.re), z.im < 0 ? -0.0 : 0.0);
    if (z.im == 0)
        return complex_of(math_tanh_f64(z.re), z.im);
    if (z.re == 0)
        return complex_of(z.re, math_tan_huge_f64(z.im));
    if (!f64_is_finite(z.im))
        return complex_of(f64_nan(), f64_nan());
    struct complex128 turn = complex_on_circle(z.im);
    if (fabs(z.re) > COMPLEX_TANH_SATURATED)
        return complex_of(copysign(1.0, z.re),
                          4 * turn.re * turn.im * math_exp_f64(-2 * fabs(z.re)));
    struct complex128 growth = complex_hyperbolic_parts(z.re, 1, 1);
    double divisor = hypot_square(growth.re, turn.re, 0).high;
    return complex_of(growth.re * growth.im / divisor, turn.re * turn.im / divisor);
}

/* Exchanging the parts is z -> i conj(z), which turns each odd hyperbolic function into its
 * circular one, signed zeros included. */
SCALAR_INLINE struct complex128 complex_exchange(struct complex128 z)
{
    return complex_of(z.im, z.re);
}

SCALAR_RARE struct complex128 complex_sin(struct complex128 z)
{
    return complex_exchange(complex_sinh(complex_exchange(z)));
}

SCALAR_RARE struct complex128 complex_cos(struct complex128 z)
{
    return complex_cosh(complex_of(-z.im, z.re));
}

SCALAR_RARE struct complex128 complex_tan(struct complex128 z)
{
    return complex_exchange(complex_tanh(complex_exchange(z)));
}

#endif
