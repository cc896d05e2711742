/* Complex powers. A power multiplies the error of its base by its exponent, so both ways to it,
 * repeated multiplication and exp(w log z), work in pairs. */
#ifndef TENSQ_SCALAR_MATH_COMPLEX_POWER_H
#define TENSQ_SCALAR_MATH_COMPLEX_POWER_H

#include "scalar/math/complex_exponential.h"

/* NumPy multiplies for whole exponents below this, which keeps powers of small integers exact. */
enum { COMPLEX_WHOLE_POWER_LIMIT = 100 };

/* Products with a larger exponent could overflow as pairs. */
#define COMPLEX_EXPONENT_LIMIT 0x1p1000

struct complex_pair {
    struct pair re, im;
};

SCALAR_RARE struct complex_pair complex_pair_multiply(struct complex_pair a, struct complex_pair b)
{
    struct complex_pair product = {
        pair_add(pair_multiply(a.re, b.re), pair_scale(pair_multiply(a.im, b.im), -1)),
        pair_add(pair_multiply(a.re, b.im), pair_multiply(a.im, b.re))};
    return product;
}

SCALAR_INLINE struct complex_pair complex_pair_of(struct complex128 z)
{
    struct complex_pair result = {pair_of(z.re, 0), pair_of(z.im, 0)};
    return result;
}

/* z^n in NumPy's order of operations, which decides the infinities and the signs of zeros. */
SCALAR_INLINE struct complex128 complex_whole_power_plainly(struct complex128 z, int n)
{
    if (n == 1)
        return z;
    if (n == 2 || n == 3)
        return complex_multiply(z, n == 2 ? z : complex_multiply(z, z));
    struct complex128 power = complex_of(1, 0);
    for (int bits = n < 0 ? -n : n; bits != 0; bits >>= 1) {
        if (bits & 1)
            power = complex_multiply(power, z);
        z = complex_multiply(z, z);
    }
    return n < 0 ? complex_divide(complex_of(1, 0), power) : power;
}

/* z^n for a finite z that is not zero. The base is scaled to about 1, so nothing overflows before
 * the end. */
SCALAR_INLINE struct complex128 complex_whole_power_precisely(struct complex128 z, int n)
{
    double k = log_reduce(fabs(z.re) > fabs(z.im) ? fabs(z.re) : fabs(z.im)).exponent;
    struct complex_pair base =
        complex_pair_of(complex_of(f64_scale(z.re, -k), f64_scale(z.im, -k)));
    struct complex_pair power = complex_pair_of(complex_of(1, 0));
    for (int bits = n < 0 ? -n : n; bits != 0; bits >>= 1) {
        if (bits & 1)
            power = complex_pair_multiply(power, base);
        if (bits > 1)
            base = complex_pair_multiply(base, base);
    }
    struct complex128 result = complex_of(power.re.high, power.im.high);
    if (n < 0)
        result = complex_divide(complex_of(1, 0), result);
    return complex_of(complex_grown_part(1, result.re, k * n),
                      complex_grown_part(1, result.im, k * n));
}

SCALAR_INLINE struct complex128 complex_whole_power(struct complex128 z, int n)
{
    struct complex128 plain = complex_whole_power_plainly(z, n);
    /* Up to two products are accurate enough as they are. */
    if (!complex_is_finite(z) || n == 1 || ((n == 2 || n == 3) && complex_is_finite(plain)))
        return plain;
    struct complex128 precise = complex_whole_power_precisely(z, n);
    return complex_of(plain.re == precise.re ? plain.re : precise.re,
                      plain.im == precise.im ? plain.im : precise.im);
}

/* exp(w log z) for a finite z that is not zero. */
SCALAR_INLINE struct complex128 complex_general_power(struct complex128 z, struct complex128 w)
{
    struct pair angle = pair_scale(pair_normalise(atan2_size(z.im, z.re)), copysign(1.0, z.im));
    struct complex_pair logarithm = {complex_log_size(z), angle};
    struct complex_pair exponent = complex_pair_multiply(complex_pair_of(w), logarithm);
    struct complex128 direction =
        complex_multiply(complex_on_circle(exponent.im.high), complex_on_circle(exponent.im.low));
    /* Pairs do not keep the sign of a zero. */
    if (exponent.im.high == 0)
        direction.im = copysign(0.0, w.re * angle.high + w.im * logarithm.re.high);
    return complex_grow(exponent.re, direction);
}

/* The direction of an infinite z, in parts of 0 and 1; otherwise z with zero for NaN. */
SCALAR_INLINE struct complex128 complex_heading(struct complex128 z)
{
    z = complex_of(z.re == z.re ? z.re : 0, z.im == z.im ? z.im : 0);
    if (complex_is_finite(z))
        return z;
    return complex_of(copysign(f64_is_infinite(z.re) ? 1.0 : 0.0, z.re),
                      copysign(f64_is_infinite(z.im) ? 1.0 : 0.0, z.im));
}

/* Annex G's product, which an infinite factor makes infinite even beside a NaN. NumPy's powers
 * come from C's cpow, which multiplies so. */
SCALAR_INLINE struct complex128 complex_multiply_infinities(struct complex128 a,
                                                            struct complex128 b)
{
    struct complex128 product = complex_multiply(a, b);
    bool infinite = f64_is_infinite(a.re) || f64_is_infinite(a.im) || f64_is_infinite(b.re) ||
                    f64_is_infinite(b.im);
    if (!infinite || product.re == product.re || product.im == product.im)
        return product;
    return complex_times_real(complex_multiply(complex_heading(a), complex_heading(b)),
                              f64_infinity());
}

SCALAR_RARE struct complex128 complex_pow(struct complex128 z, struct complex128 w)
{
    if (complex_is_zero(w))
        return complex_of(1, 0);
    if (complex_is_zero(z))
        return w.re > 0 ? complex_of(0, 0) : complex_of(f64_nan(), f64_nan());
    if (w.im == 0 && fabs(w.re) < COMPLEX_WHOLE_POWER_LIMIT && w.re == f64_nearest_whole(w.re))
        return complex_whole_power(z, (int)w.re);
    if (complex_is_finite(z) && fabs(w.re) + fabs(w.im) < COMPLEX_EXPONENT_LIMIT)
        return complex_general_power(z, w);
    return complex_exp(complex_multiply_infinities(w, complex_log(z)));
}

#endif
