/* Complex products, quotients, signs and square roots. */
#ifndef TENSQ_SCALAR_MATH_COMPLEX_ARITHMETIC_H
#define TENSQ_SCALAR_MATH_COMPLEX_ARITHMETIC_H

#include "scalar/math/power.h"

SCALAR_INLINE struct complex128 complex_of(double re, double im)
{
    struct complex128 z = {re, im};
    return z;
}

SCALAR_INLINE bool complex_is_finite(struct complex128 z)
{
    return f64_is_finite(z.re) && f64_is_finite(z.im);
}

SCALAR_INLINE bool complex_is_zero(struct complex128 z)
{
    return z.re == 0 && z.im == 0;
}

SCALAR_INLINE struct complex128 complex_times_real(struct complex128 z, double factor)
{
    return complex_of(z.re * factor, z.im * factor);
}

/* a - b. gcc 12's vectorisers fuse a difference of products beside a sum of them into one rounding,
 * despite -ffp-contract=off. They do not see a difference in a flipped bit. */
SCALAR_INLINE double f64_subtract_unfused(double a, double b)
{
    return a + f64_flip_sign(b, F64_SIGN);
}

SCALAR_INLINE struct complex128 complex_multiply(struct complex128 a, struct complex128 b)
{
    return complex_of(f64_subtract_unfused(a.re * b.re, a.im * b.im), a.re * b.im + a.im * b.re);
}

/* An even power of two that keeps sums of z's parts from overflowing, and the larger part well
 * above the subnormals. It is 1 for all but extreme sizes. */
SCALAR_INLINE double complex_safe_factor(struct complex128 z)
{
    double size = fabs(z.re) + fabs(z.im);
    return size > 0x1p1020 ? 0x1p-4 : size < 0x1p-900 ? 0x1p200 : 1;
}

/* Smith's method: dividing through by the divisor's larger part avoids squaring it. */
SCALAR_RARE struct complex128 complex_divide(struct complex128 a, struct complex128 b)
{
    if (complex_is_zero(b))
        return complex_of(a.re / fabs(b.re), a.im / fabs(b.im));
    /* Beside an infinity a subnormal part must not be scaled to zero. */
    bool finite = complex_is_finite(a) && complex_is_finite(b);
    double a_factor = finite ? complex_safe_factor(a) : 1;
    double b_factor = finite ? complex_safe_factor(b) : 1;
    a = complex_times_real(a, a_factor);
    b = complex_times_real(b, b_factor);
    struct complex128 quotient;
    if (fabs(b.re) >= fabs(b.im)) {
        double ratio = b.im / b.re, divisor = b.re + b.im * ratio;
        quotient = complex_of((a.re + a.im * ratio) / divisor,
                              f64_subtract_unfused(a.im, a.re * ratio) / divisor);
    } else {
        double ratio = b.re / b.im, divisor = b.im + b.re * ratio;
        quotient = complex_of((a.re * ratio + a.im) / divisor,
                              f64_subtract_unfused(a.im * ratio, a.re) / divisor);
    }
    return complex_times_real(quotient, b_factor / a_factor);
}

/* Unlike 1 / z, this conjugates the sign of a zero part and gives NaN for zero, as NumPy's does. */
SCALAR_RARE struct complex128 complex_reciprocal(struct complex128 z)
{
    double factor = complex_safe_factor(z);
    z = complex_times_real(z, factor);
    if (fabs(z.re) >= fabs(z.im)) {
        double ratio = z.im / z.re, divisor = z.re + z.im * ratio;
        return complex_times_real(complex_of(1 / divisor, -ratio / divisor), factor);
    }
    double ratio = z.re / z.im, divisor = z.im + z.re * ratio;
    return complex_times_real(complex_of(ratio / divisor, -1 / divisor), factor);
}

/* z / |z|, and 0 for 0. */
SCALAR_RARE struct complex128 complex_sign(struct complex128 z)
{
    if (f64_is_infinite(z.re) && f64_is_infinite(z.im))
        return complex_of(f64_nan(), f64_nan());
    if (f64_is_infinite(z.re))
        return complex_of(copysign(1.0, z.re), 0);
    if (f64_is_infinite(z.im))
        return complex_of(0, copysign(1.0, z.im));
    if (complex_is_zero(z))
        return complex_of(0, 0);
    z = complex_times_real(z, complex_safe_factor(z));
    double size = math_hypot_f64(z.re, z.im);
    return complex_of(z.re / size, z.im / size);
}

SCALAR_RARE struct complex128 complex_sqrt(struct complex128 z)
{
    if (f64_is_infinite(z.im))
        return complex_of(f64_infinity(), z.im);
    if (complex_is_zero(z))
        return complex_of(0, z.im);
    /* The larger part of the root comes from a sum that cannot cancel, the smaller from it. */
    double factor = complex_safe_factor(z), re = z.re * factor, im = z.im * factor;
    double larger = sqrt(0.5 * (fabs(re) + math_hypot_f64(re, im))) / sqrt(factor);
    double smaller = fabs(z.im) / (2 * larger);
    if (z.re < 0)
        return complex_of(smaller, copysign(larger, f64_canonical(z.im)));
    return complex_of(larger, copysign(smaller, z.im));
}

#endif
