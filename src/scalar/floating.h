/* Formulas on real and complex floats, but for division with a remainder. Every NaN that they
 * give is the positive quiet one. */
#ifndef TENSQ_SCALAR_FLOATING_H
#define TENSQ_SCALAR_FLOATING_H

#include "scalar/half.h"
#include "scalar/math/complex.h"
#include "scalar/math/real.h"
#include "scalar/types.h"

/* clang-format off */
#define FLOAT_UNARY(name, T, value) UNARY_FORMULA(name, T) { return T##_canonical(value); }
#define FLOAT_BINARY(name, T, value) BINARY_FORMULA(name, T) { return T##_canonical(value); }

/* Equal operands can differ only in the sign of zero, which the bitwise operation settles. */
#define FLOAT_EXTREME(name, T, beats, settle)                                        \
    BINARY_FORMULA(name, T) {                                                        \
        scalar_##T tie = T##_from_bits(T##_to_bits(a) settle T##_to_bits(b));        \
        scalar_##T best = a beats b ? a : b;                                         \
        best = a == b ? tie : best;                                                  \
        return T##_canonical(a != a ? a : best);                                     \
    }

#define FLOAT_FORMULAS(T, suffix)                                                    \
    FLOAT_UNARY(negate, T, -a)                                                       \
    FLOAT_UNARY(abs, T, fabs##suffix(a))                                             \
    FLOAT_UNARY(sign, T, a > 0 ? 1 : a < 0 ? -1 : fabs##suffix(a))                   \
    FLOAT_UNARY(floor, T, floor##suffix(a))                                          \
    FLOAT_UNARY(ceil, T, ceil##suffix(a))                                            \
    FLOAT_UNARY(trunc, T, trunc##suffix(a))                                          \
    FLOAT_UNARY(rint, T, rint##suffix(a))                                            \
    FLOAT_UNARY(sqrt, T, sqrt##suffix(a))                                            \
    FLOAT_BINARY(add, T, a + b)                                                      \
    FLOAT_BINARY(subtract, T, a - b)                                                 \
    FLOAT_BINARY(multiply, T, a * b)                                                 \
    FLOAT_BINARY(divide, T, a / b)                                                   \
    FLOAT_BINARY(copysign, T, copysign##suffix(a, b))                                \
    FLOAT_EXTREME(minimum, T, <, |)                                                  \
    FLOAT_EXTREME(maximum, T, >, &)

FLOAT_FORMULAS(f32, f)
FLOAT_FORMULAS(f64, )

/* The neighbours of a float are the neighbours of its bits. */
#define NEXTAFTER(T, widen, to_bits, from_bits, NAN_BITS)                            \
    BINARY_FORMULA(nextafter, T) {                                                   \
        word_##T sign = (word_##T)((word_##T)1 << (8 * sizeof(word_##T) - 1));       \
        word_##T bits = (widen(a) < widen(b)) == (widen(a) > 0) ? to_bits(a) + 1     \
                                                                : to_bits(a) - 1;    \
        bits = widen(a) == 0 ? (to_bits(b) & sign) | 1 : bits;                       \
        bits = widen(a) == widen(b) ? to_bits(b) : bits;                             \
        return from_bits(widen(a) != widen(a) || widen(b) != widen(b) ? NAN_BITS : bits); \
    }

NEXTAFTER(f16, f16_to_f32, , , (uint16_t)F16_QUIET_NAN)
NEXTAFTER(bf16, bf16_to_f32, , , (uint16_t)BF16_QUIET_NAN)
NEXTAFTER(f32, , f32_to_bits, f32_from_bits, F32_QUIET_NAN)
NEXTAFTER(f64, , f64_to_bits, f64_from_bits, F64_QUIET_NAN)

#define MATH_UNARY(name, T) FLOAT_UNARY(name, T, math_##name##_##T(a))
#define MATH_BINARY(name, T) FLOAT_BINARY(name, T, math_##name##_##T(a, b))
#define MATH_CANCELLING(name, T) \
    MATH_BINARY(name, T) FLOAT_BINARY(name##_slowly, T, math_##name##_cancelled_##T(a, b))
#define MATH_CIRCULAR(name, T) \
    MATH_UNARY(name, T) FLOAT_UNARY(name##_slowly, T, math_##name##_huge_##T(a))

/* Complex formulas work in double for both dtypes. Whoever stores the parts rounds them to the
 * dtype and makes their NaNs canonical. */
SCALAR_INLINE struct complex128 complex_add(struct complex128 a, struct complex128 b)
{
    struct complex128 sum = {a.re + b.re, a.im + b.im};
    return sum;
}

SCALAR_INLINE struct complex128 complex_subtract(struct complex128 a, struct complex128 b)
{
    struct complex128 difference = {a.re - b.re, a.im - b.im};
    return difference;
}
/* clang-format on */

#endif
