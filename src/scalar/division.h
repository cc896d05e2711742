/* floor_divide, remainder and fmod, on integers and floats. */
#ifndef TENSQ_SCALAR_DIVISION_H
#define TENSQ_SCALAR_DIVISION_H

#include "scalar/integer.h"

/* Processors divide floats in vectors, and integers slowly, one at a time. A quotient of integers
 * that is not whole is further from a whole number than its rounding error, as long as the
 * dividend fits the float's precision; so its floor is exact. */

/* Adding 1.5 * 2^52 lines an integer of up to 51 bits up with the low bits of a double. Only
 * AVX-512 has instructions for these two conversions. */
#define SMALL_INTEGER_BIAS 0x1.8p52
#define SMALL_INTEGER_END (UINT64_C(1) << 50)

SCALAR_INLINE double small_integer_to_f64(uint64_t x)
{
    return f64_from_bits(x + f64_to_bits(SMALL_INTEGER_BIAS)) - SMALL_INTEGER_BIAS;
}

SCALAR_INLINE uint64_t small_integer_from_f64(double x)
{
    return f64_to_bits(x + SMALL_INTEGER_BIAS) - f64_to_bits(SMALL_INTEGER_BIAS);
}

SCALAR_INLINE bool i64_division_is_hard(int64_t a, int64_t b)
{
    return (((uint64_t)a + SMALL_INTEGER_END) | ((uint64_t)b + SMALL_INTEGER_END)) >=
           2 * SMALL_INTEGER_END;
}

SCALAR_INLINE bool u64_division_is_hard(uint64_t a, uint64_t b)
{
    return (a | b) >= SMALL_INTEGER_END;
}

/* clang-format off */
/* Dividing by 1 in place of 0 leaves a remainder of 0, as wanted. */
#define INTEGER_DIVISION(T, REAL, suffix, to_real, from_real)                        \
    BINARY_FORMULA(floor_divide, T) {                                                \
        REAL quotient = floor##suffix(to_real(a) / to_real(b ? b : 1));              \
        scalar_##T result = b ? (scalar_##T)from_real(quotient) : 0;                 \
        *flags |= b ? 0 : FLAG_ZERO_DIVISOR;                                         \
        if (sizeof a < sizeof(int64_t))                                              \
            *flags |= T##_is_negative(a & b & result) ? FLAG_OVERFLOW : 0;           \
        return result;                                                               \
    }                                                                                \
    BINARY_FORMULA(remainder, T) {                                                   \
        REAL x = to_real(a), y = to_real(b ? b : 1);                                 \
        *flags |= b ? 0 : FLAG_ZERO_DIVISOR;                                         \
        return (scalar_##T)from_real(x - floor##suffix(x / y) * y);                  \
    }                                                                                \
    BINARY_FORMULA(fmod, T) {                                                        \
        REAL x = to_real(a), y = to_real(b ? b : 1);                                 \
        *flags |= b ? 0 : FLAG_ZERO_DIVISOR;                                         \
        return (scalar_##T)from_real(x - trunc##suffix(x / y) * y);                  \
    }

INTEGER_DIVISION(i8, float, f, (float), (int32_t))
INTEGER_DIVISION(i16, float, f, (float), (int32_t))
INTEGER_DIVISION(u8, float, f, (float), (int32_t))
INTEGER_DIVISION(u16, float, f, (float), (int32_t))
INTEGER_DIVISION(i32, double, , (double), small_integer_from_f64)
INTEGER_DIVISION(u32, double, , (double), small_integer_from_f64)
INTEGER_DIVISION(i64, double, , small_integer_to_f64, small_integer_from_f64)
INTEGER_DIVISION(u64, double, , small_integer_to_f64, small_integer_from_f64)

BINARY_FORMULA(fmod_slowly, u64) { return b ? a % b : 0; }
BINARY_FORMULA(remainder_slowly, u64) { return b ? a % b : 0; }
BINARY_FORMULA(floor_divide_slowly, u64) { return b ? a / b : 0; }
BINARY_FORMULA(fmod_slowly, i64) { return b == 0 || b == -1 ? 0 : a % b; }
/* clang-format on */

BINARY_FORMULA(remainder_slowly, i64)
{
    int64_t rest = op_fmod_slowly_i64(a, b, flags);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

BINARY_FORMULA(floor_divide_slowly, i64)
{
    if (b == 0 || b == -1)
        return b ? op_negate_i64(a, flags) : 0;
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

/* While the rounded quotient is small enough to be exact, it is the true one or one more, and a
 * single fma gives the rest as Python would round it. The C library's fmod is exact too, but slow.
 */
/* clang-format off */
#define FLOAT_DIVISION(T, suffix, EXACT_END)                                         \
    SCALAR_INLINE bool T##_division_is_hard(scalar_##T a, scalar_##T b) {            \
        return !(fabs##suffix(a / b) < EXACT_END) | (fabs##suffix(b) == INFINITY);   \
    }                                                                                \
    SCALAR_INLINE scalar_##T T##_quick_fmod(scalar_##T a, scalar_##T b) {            \
        scalar_##T x = fabs##suffix(a), y = fabs##suffix(b);                         \
        scalar_##T rest = fma##suffix(-trunc##suffix(fabs##suffix(a / b)), y, x);    \
        return copysign##suffix(rest < 0 ? rest + y : rest, a);                      \
    }                                                                                \
    /* Given an int, C++ would pick a copysign that CUDA has only on the host. */    \
    SCALAR_INLINE scalar_##T T##_signed_as(scalar_##T size, scalar_##T sign) {       \
        return copysign##suffix(size, sign);                                         \
    }                                                                                \
    SCALAR_INLINE bool T##_signs_differ(scalar_##T rest, scalar_##T b) {             \
        return rest * T##_signed_as(1, b) < 0;                                       \
    }                                                                                \
    SCALAR_INLINE scalar_##T T##_floored_rest(scalar_##T rest, scalar_##T b) {       \
        return copysign##suffix(T##_signs_differ(rest, b) ? rest + b : rest, b);     \
    }                                                                                \
    /* As Python: the quotient that goes with the remainder, so 1 // 0.1 is 9. */    \
    SCALAR_INLINE scalar_##T T##_floored_quotient(scalar_##T a, scalar_##T b,        \
                                                  scalar_##T rest) {                 \
        scalar_##T near = (a - rest) / b - (T##_signs_differ(rest, b) ? 1 : 0);      \
        scalar_##T whole = floor##suffix(near);                                      \
        whole = near - whole > 0.5F ? whole + 1 : whole;                             \
        return near == 0 ? T##_signed_as(0, a) * T##_signed_as(1, b) : whole;        \
    }                                                                                \
    BINARY_FORMULA(fmod, T) { return T##_quick_fmod(a, b); }                         \
    BINARY_FORMULA(remainder, T) {                                                   \
        return T##_floored_rest(fma##suffix(-floor##suffix(a / b), b, a), b);        \
    }                                                                                \
    BINARY_FORMULA(floor_divide, T) {                                                \
        return T##_floored_quotient(a, b, T##_quick_fmod(a, b));                     \
    }                                                                                \
    BINARY_FORMULA(fmod_slowly, T) { return T##_canonical(fmod##suffix(a, b)); }     \
    BINARY_FORMULA(remainder_slowly, T) {                                            \
        return T##_canonical(T##_floored_rest(fmod##suffix(a, b), b));               \
    }                                                                                \
    BINARY_FORMULA(floor_divide_slowly, T) {                                         \
        return T##_canonical(b == 0 ? a / b : T##_floored_quotient(a, b, fmod##suffix(a, b))); \
    }

FLOAT_DIVISION(f32, f, 0x1p24F)
FLOAT_DIVISION(f64, , 0x1p53)
/* clang-format on */

#endif
