/* Formulas on integers and bools, but for division. Results wrap, and raise FLAG_OVERFLOW. */
#ifndef TENSQ_SCALAR_INTEGER_H
#define TENSQ_SCALAR_INTEGER_H

#include "scalar/types.h"

#define BITS_OF(T) (8 * sizeof(scalar_##T))
#define TOP_BIT(T, x) ((word_##T)((word_##T)(x) >> (BITS_OF(T) - 1)))

/* Whether a 64-bit result has wrapped, given the true one to a few digits: if so, they are at
 * least 2^64 apart. */
SCALAR_INLINE bool integer_has_wrapped(double wrapped, double estimate)
{
    return fabs(estimate - wrapped) > 0x1p62;
}

/* clang-format off */
#define SIGNED_FORMULAS(_, T)                                                        \
    BINARY_FORMULA(add, T) {                                                         \
        scalar_##T sum = (scalar_##T)((word_##T)a + (word_##T)b);                    \
        *flags |= TOP_BIT(T, (sum ^ a) & (sum ^ b)) * FLAG_OVERFLOW;                 \
        return sum;                                                                  \
    }                                                                                \
    BINARY_FORMULA(subtract, T) {                                                    \
        scalar_##T difference = (scalar_##T)((word_##T)a - (word_##T)b);             \
        *flags |= TOP_BIT(T, (a ^ b) & (a ^ difference)) * FLAG_OVERFLOW;            \
        return difference;                                                           \
    }                                                                                \
    UNARY_FORMULA(abs, T) {                                                          \
        word_##T magnitude = a < 0 ? (word_##T)(0 - (word_##T)a) : (word_##T)a;      \
        *flags |= TOP_BIT(T, magnitude) * FLAG_OVERFLOW;                             \
        return (scalar_##T)magnitude;                                                \
    }                                                                                \
    UNARY_FORMULA(sign, T) { return (scalar_##T)(a < 0 ? -1 : a > 0); }              \
    BINARY_FORMULA(shift_right, T) {                                                 \
        return (scalar_##T)(a >> ((word_##T)b < BITS_OF(T) ? b : (int)BITS_OF(T) - 1)); \
    }                                                                                \
    SCALAR_INLINE bool T##_is_negative(scalar_##T a) { return a < 0; }

#define UNSIGNED_FORMULAS(_, T)                                                      \
    BINARY_FORMULA(add, T) {                                                         \
        scalar_##T sum = (scalar_##T)(a + b);                                        \
        *flags |= sum < a ? FLAG_OVERFLOW : 0;                                       \
        return sum;                                                                  \
    }                                                                                \
    BINARY_FORMULA(subtract, T) {                                                    \
        *flags |= a < b ? FLAG_OVERFLOW : 0;                                         \
        return (scalar_##T)(a - b);                                                  \
    }                                                                                \
    UNARY_FORMULA(abs, T) { return a; }                                              \
    UNARY_FORMULA(sign, T) { return a != 0; }                                        \
    BINARY_FORMULA(shift_right, T) { return b < BITS_OF(T) ? (scalar_##T)(a >> b) : 0; } \
    SCALAR_INLINE bool T##_is_negative(__attribute__((unused)) scalar_##T a) { return false; }

#define NARROW_MULTIPLY(T, WIDE)                                                     \
    BINARY_FORMULA(multiply, T) {                                                    \
        scalar_##WIDE product = (scalar_##WIDE)((scalar_##WIDE)a * b);               \
        *flags |= product != (scalar_##T)product ? FLAG_OVERFLOW : 0;                \
        return (scalar_##T)product;                                                  \
    }

#define WIDE_MULTIPLY(T)                                                             \
    BINARY_FORMULA(multiply, T) {                                                    \
        scalar_##T product = (scalar_##T)((uint64_t)a * (uint64_t)b);                \
        *flags |= integer_has_wrapped((double)product, (double)a * (double)b)        \
                      ? FLAG_OVERFLOW : 0;                                           \
        return product;                                                              \
    }

#define INTEGER_FORMULAS(_, T)                                                       \
    UNARY_FORMULA(negate, T) { return op_subtract_##T(0, a, flags); }                \
    UNARY_FORMULA(invert, T) { return (scalar_##T)~a; }                              \
    BINARY_FORMULA(shift_left, T) {                                                  \
        return (word_##T)b < BITS_OF(T) ? (scalar_##T)((word_##T)a << b) : 0;        \
    }                                                                                \
    BINARY_FORMULA(pow, T) {                                                         \
        scalar_##T power = 1;                                                        \
        *flags |= T##_is_negative(b) ? FLAG_NEGATIVE_POWER : 0;                      \
        for (; b > 0; b >>= 1) {                                                     \
            if (b & 1)                                                               \
                power = op_multiply_##T(power, a, flags);                            \
            if (b > 1)                                                               \
                a = op_multiply_##T(a, a, flags);                                    \
        }                                                                            \
        return power;                                                                \
    }

#define BITWISE_FORMULAS(_, T)                                                       \
    BINARY_FORMULA(bit_and, T) { return a & b; }                                     \
    BINARY_FORMULA(bit_or, T) { return a | b; }                                      \
    BINARY_FORMULA(bit_xor, T) { return a ^ b; }                                     \
    BINARY_FORMULA(minimum, T) { return a < b ? a : b; }                             \
    BINARY_FORMULA(maximum, T) { return a > b ? a : b; }

EACH_SIGNED(SIGNED_FORMULAS, _)
EACH_UNSIGNED(UNSIGNED_FORMULAS, _)
NARROW_MULTIPLY(i8, i16)
NARROW_MULTIPLY(i16, i32)
NARROW_MULTIPLY(i32, i64)
NARROW_MULTIPLY(u8, u16)
NARROW_MULTIPLY(u16, u32)
NARROW_MULTIPLY(u32, u64)
WIDE_MULTIPLY(i64)
WIDE_MULTIPLY(u64)
EACH_INTEGER(INTEGER_FORMULAS, _)
EACH_BITWISE(BITWISE_FORMULAS, _)

UNARY_FORMULA(invert, b8) { return a ^ 1; }
BINARY_FORMULA(add, b8) { return a | b; }
BINARY_FORMULA(multiply, b8) { return a & b; }
/* clang-format on */

#endif
