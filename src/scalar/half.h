/* Conversions of float16 and bfloat16, which are stored as their bits. Narrowing rounds to
 * nearest, ties to even, and gives the positive quiet NaN for every NaN. All are branch-free. */
#ifndef TENSQ_SCALAR_HALF_H
#define TENSQ_SCALAR_HALF_H

#include "scalar/bits.h"

enum {
    HALF_SIGN = 0x8000,
    F16_INFINITY = 0x7c00,
    F16_QUIET_NAN = 0x7e00,
    F16_SMALLEST_NORMAL = 0x0400,
    F16_DROPPED_BITS = 13, /* of float32's fraction */
    F16_BIAS = 15,
    BF16_INFINITY = 0x7f80,
    BF16_QUIET_NAN = 0x7fc0,
    BF16_DROPPED_BITS = 16
};

#define F16_REBIAS ((uint32_t)(F32_BIAS - F16_BIAS) << F32_FRACTION_BITS)

/* Drops the low bits of an unsigned value, rounding to nearest, ties to even. */
SCALAR_INLINE uint32_t half_shift_to_even(uint32_t bits, int dropped)
{
    return (bits + ((1U << (dropped - 1)) - 1) + ((bits >> dropped) & 1)) >> dropped;
}

SCALAR_INLINE float f16_to_f32(uint16_t half)
{
    int32_t magnitude = half & (HALF_SIGN - 1);
    uint32_t shifted = (uint32_t)magnitude << F16_DROPPED_BITS;
    uint32_t subnormal = f32_to_bits((float)magnitude * 0x1p-24F);
    uint32_t bits = magnitude >= F16_INFINITY ? shifted | F32_INFINITY : shifted + F16_REBIAS;
    bits = magnitude < F16_SMALLEST_NORMAL ? subnormal : bits;
    return f32_from_bits(bits | (uint32_t)(half & HALF_SIGN) << 16);
}

SCALAR_INLINE uint16_t f16_from_f32(float x)
{
    float magnitude = fabsf(x);
    /* Beside 0.5 the last place is 2^-24, so this addition rounds to a subnormal's units. */
    uint32_t subnormal = f32_to_bits(magnitude + 0.5F) - f32_to_bits(0.5F);
    uint32_t bits = half_shift_to_even(f32_to_bits(magnitude) - F16_REBIAS, F16_DROPPED_BITS);
    bits = magnitude < 0x1p-14F ? subnormal : bits;
    bits = magnitude >= 0x1p16F ? (uint32_t)F16_INFINITY : bits;
    bits |= (f32_to_bits(x) & F32_SIGN) >> 16;
    return (uint16_t)(x == x ? bits : (uint32_t)F16_QUIET_NAN);
}

SCALAR_INLINE float bf16_to_f32(uint16_t half)
{
    return f32_from_bits((uint32_t)half << BF16_DROPPED_BITS);
}

SCALAR_INLINE uint16_t bf16_from_f32(float x)
{
    uint32_t bits = half_shift_to_even(f32_to_bits(x), BF16_DROPPED_BITS);
    return (uint16_t)(x == x ? bits : (uint32_t)BF16_QUIET_NAN);
}

/* Narrows toward zero and sets the last bit if anything was lost. Rounding this to a 16-bit float
 * gives what rounding x would; an ordinary float32 on the way would round twice. */
SCALAR_INLINE float f32_round_to_odd(double x)
{
    float nearest = (float)x;
    uint32_t bits = f32_to_bits(nearest) - (fabs((double)nearest) > fabs(x) ? 1U : 0U);
    return f32_from_bits(bits | ((double)nearest != x ? 1U : 0U));
}

SCALAR_INLINE uint16_t f16_from_f64(double x)
{
    return f16_from_f32(f32_round_to_odd(x));
}

SCALAR_INLINE uint16_t bf16_from_f64(double x)
{
    return bf16_from_f32(f32_round_to_odd(x));
}

#endif
