/* Conversions of the storage dtypes, the floats of 8 and 4 bits. They round as ml_dtypes does, but
 * that a NaN is the positive one. With a constant dtype all are branch-free. */
#ifndef TENSQ_SCALAR_STORAGE_H
#define TENSQ_SCALAR_STORAGE_H

#include "scalar/dtype.h"
#include "scalar/half.h"

enum {
    STORAGE_SIGN = 0x80, /* the NaN of the two dtypes that have no negative zero */
    E2M1_SIGN = 0x08,
    E4M3FN_NAN = 0x7f,
    E5M2_INFINITY = 0x7c,
    E5M2_QUIET_NAN = 0x7e,
    E8M0_NAN = 0xff
};

struct storage_format {
    int fraction_bits, bias;
    uint32_t sign;     /* the bit, or 0 */
    uint32_t highest;  /* the code of the largest finite value */
    uint32_t overflow; /* the code that a larger value gets, before any sign */
    uint32_t nan;      /* the code that NaN gets */
};

SCALAR_INLINE struct storage_format storage_format_of(enum dtype dtype)
{
    const struct storage_format
        e4m3fn = {3, 7, STORAGE_SIGN, E4M3FN_NAN - 1, E4M3FN_NAN, E4M3FN_NAN},
        e5m2 = {2, 15, STORAGE_SIGN, E5M2_INFINITY - 1, E5M2_INFINITY, E5M2_QUIET_NAN},
        e4m3fnuz = {3, 8, STORAGE_SIGN, STORAGE_SIGN - 1, STORAGE_SIGN, STORAGE_SIGN},
        e5m2fnuz = {2, 16, STORAGE_SIGN, STORAGE_SIGN - 1, STORAGE_SIGN, STORAGE_SIGN},
        e8m0 = {0, F32_BIAS, 0, E8M0_NAN - 1, E8M0_NAN, E8M0_NAN},
        e2m1 = {1, 1, E2M1_SIGN, E2M1_SIGN - 1, E2M1_SIGN - 1, E2M1_SIGN};
    return dtype == DTYPE_E4M3FN     ? e4m3fn
           : dtype == DTYPE_E5M2     ? e5m2
           : dtype == DTYPE_E4M3FNUZ ? e4m3fnuz
           : dtype == DTYPE_E5M2FNUZ ? e5m2fnuz
           : dtype == DTYPE_E8M0     ? e8m0
                                     : e2m1;
}

SCALAR_INLINE float storage_power_of_two(int exponent)
{
    return f32_from_bits((uint32_t)(exponent + F32_BIAS) << F32_FRACTION_BITS);
}

SCALAR_INLINE float storage_to_f32(enum dtype dtype, uint32_t code)
{
    struct storage_format format = storage_format_of(dtype);
    uint32_t magnitude = code & ~format.sign;
    uint32_t bits = (magnitude << (F32_FRACTION_BITS - format.fraction_bits)) +
                    ((uint32_t)(F32_BIAS - format.bias) << F32_FRACTION_BITS);
    /* e8m0 is a bare exponent, so its code 0 is a power of two like the others. */
    float subnormal = dtype == DTYPE_E8M0
                          ? 0x1p-127F
                          : (float)(int32_t)magnitude *
                                storage_power_of_two(1 - format.bias - format.fraction_bits);
    bits = magnitude >> format.fraction_bits ? bits : f32_to_bits(subnormal);
    bool is_infinite = (dtype == DTYPE_E5M2) & (magnitude == E5M2_INFINITY);
    bool is_nan = ((magnitude > format.highest) & !is_infinite) |
                  ((format.nan == STORAGE_SIGN) & (code == STORAGE_SIGN));
    bits = (is_infinite ? F32_INFINITY : bits) | (code & format.sign ? F32_SIGN : 0);
    return f32_from_bits(is_nan ? F32_QUIET_NAN : bits);
}

/* The code of |x| as if there were no highest one. Ties go to even, but in e8m0 up. */
SCALAR_INLINE uint32_t storage_round(enum dtype dtype, float x)
{
    struct storage_format format = storage_format_of(dtype);
    int dropped = F32_FRACTION_BITS - format.fraction_bits;
    float magnitude = fabsf(x);
    if (dtype == DTYPE_E8M0)
        return magnitude < 0x1.8p-127F
                   ? 0
                   : (f32_to_bits(magnitude) + (1U << (dropped - 1))) >> dropped;
    /* Its last place is a subnormal's unit, to which adding it rounds. */
    float rounder = storage_power_of_two(dropped + 1 - format.bias);
    uint32_t subnormal = f32_to_bits(magnitude + rounder) - f32_to_bits(rounder);
    uint32_t normal = half_shift_to_even(
        f32_to_bits(magnitude) - ((uint32_t)(F32_BIAS - format.bias) << F32_FRACTION_BITS),
        dropped);
    return magnitude < storage_power_of_two(1 - format.bias) ? subnormal : normal;
}

/* Whether x, once rounded, is a value of the dtype. */
SCALAR_INLINE bool storage_holds(enum dtype dtype, float x)
{
    bool in_range = (storage_round(dtype, x) <= storage_format_of(dtype).highest) &
                    ((dtype != DTYPE_E8M0) | (x > 0));
    return in_range | ((dtype != DTYPE_E2M1) & (x != x)) |
           ((dtype == DTYPE_E5M2) & (fabsf(x) == INFINITY));
}

SCALAR_INLINE uint8_t storage_from_f32(enum dtype dtype, float x)
{
    struct storage_format format = storage_format_of(dtype);
    uint32_t code = storage_round(dtype, x);
    bool overflows = code > format.highest;
    bool is_nan = (x != x) | (overflows & (format.overflow == format.nan)) |
                  ((dtype == DTYPE_E8M0) & (x <= 0));
    bool has_sign = (f32_to_bits(x) >= F32_SIGN) & ((code != 0) | (format.nan != STORAGE_SIGN));
    code = (overflows ? format.overflow : code) | (has_sign ? format.sign : 0);
    return (uint8_t)(is_nan ? format.nan : code);
}

#endif
