/* Takes whole quarter turns out of an angle, and converts between degrees and radians.
 *
 * Angles of usual size subtract pi / 2 in short parts (Cody and Waite), which vectorises. Huge
 * ones multiply by the few words of 2 / pi that matter at their exponent (Payne and Hanek). */
#ifndef TENSQ_SCALAR_MATH_ANGLE_H
#define TENSQ_SCALAR_MATH_ANGLE_H

#include "scalar/math/coefficients.h"
#include "scalar/math/pair.h"

/* Below these, the count of quarter turns times a short part of pi / 2 is exact. */
#define ANGLE_HUGE_F32 0x1p25f
#define ANGLE_HUGE_F64 0x1p23

/* No double is within 2^-62 of a multiple of a quarter turn. With 53 bits of the angle itself,
 * a window of this many words leaves 75 good bits after the worst cancellation. */
enum { ANGLE_WINDOW_WORDS = 6, ANGLE_WORD_BITS = 32 };

/* quarters * pi / 2 + rest, with |rest| <= pi / 4. Only the low two bits of quarters count. */
struct angle {
    struct pair rest;
    uint64_t quarters;
};

/* True for infinities and false for NaN. */
SCALAR_INLINE bool math_angle_is_huge_f32(float x)
{
    return fabsf(x) >= ANGLE_HUGE_F32;
}

SCALAR_INLINE bool math_angle_is_huge_f64(double x)
{
    return fabs(x) >= ANGLE_HUGE_F64;
}

/* x - quarters * pi / 2, for a float x that is not huge. */
SCALAR_INLINE double angle_rest_wide(double x, double quarters)
{
    return (x - quarters * MATH_HALF_PI_WIDE_PART1) - quarters * MATH_HALF_PI_WIDE_PART2;
}

/* For an x that is not huge. */
SCALAR_INLINE struct angle angle_reduce(double x)
{
    double shifted = x * MATH_TWO_OVER_PI + F64_ROUNDER, k = shifted - F64_ROUNDER;
    struct pair second = pair_ordered_sum(x - k * MATH_HALF_PI_PART1, k * -MATH_HALF_PI_PART2);
    struct pair third = pair_ordered_sum(second.high, k * -MATH_HALF_PI_PART3);
    double low = (second.low + third.low) - k * MATH_HALF_PI_PART4;
    struct angle angle = {pair_of(third.high, low), f64_to_bits(shifted)};
    return angle;
}

/* The 32 bits of 2 / pi that start `position` bits into its table. */
SCALAR_INLINE uint64_t angle_window_word(int position)
{
    int index = position / ANGLE_WORD_BITS, skipped = position % ANGLE_WORD_BITS;
    uint64_t both = (uint64_t)two_over_pi_word(index) << ANGLE_WORD_BITS;
    both |= two_over_pi_word(index + 1);
    return both << skipped >> ANGLE_WORD_BITS;
}

/* The fraction of x / (2 pi), most significant word first, for a finite x >= 1. */
SCALAR_INLINE void angle_fraction_of_turn(double x, uint32_t turn[ANGLE_WINDOW_WORDS])
{
    const uint64_t hidden_bit = UINT64_C(1) << F64_FRACTION_BITS;
    uint64_t significand = (f64_to_bits(x) & (hidden_bit - 1)) | hidden_bit;
    int exponent = (int)(f64_to_bits(x) >> F64_FRACTION_BITS) - F64_BIAS - F64_FRACTION_BITS;
    /* Earlier bits give whole turns. A turn is 2^2 quarters. */
    int start = TWO_OVER_PI_WHOLE_WORDS * ANGLE_WORD_BITS + exponent - 2;
    uint64_t carry = 0;
    for (int i = ANGLE_WINDOW_WORDS - 1; i >= 0; i--) {
        uint64_t word = angle_window_word(start + i * ANGLE_WORD_BITS);
        uint64_t low = word * (significand & UINT32_MAX) + (carry & UINT32_MAX);
        turn[i] = (uint32_t)low;
        carry = word * (significand >> ANGLE_WORD_BITS) + (carry >> ANGLE_WORD_BITS) +
                (low >> ANGLE_WORD_BITS);
    }
}

/* For any x that is not negative. Infinity gives a NaN rest. */
SCALAR_RARE struct angle angle_reduce_any(double x)
{
    if (!math_angle_is_huge_f64(x) || !f64_is_finite(x))
        return angle_reduce(x);
    uint32_t turn[ANGLE_WINDOW_WORDS];
    angle_fraction_of_turn(x, turn);

    const uint64_t quarter = UINT64_C(1) << (ANGLE_WORD_BITS - 2);
    uint64_t quarters = (turn[0] + quarter / 2) / quarter;
    /* Summed from the top, the words are exact for as long as they cancel. */
    double weight = 1 / (double)quarter;
    struct pair rest = pair_of(turn[0] * weight - (double)quarters, 0);
    for (int i = 1; i < ANGLE_WINDOW_WORDS; i++) {
        weight *= 0x1p-32;
        rest = pair_add(rest, pair_of(turn[i] * weight, 0));
    }
    struct angle angle = {pair_multiply(rest, pair_of(MATH_HALF_PI, MATH_HALF_PI_LOW)), quarters};
    return angle;
}

SCALAR_INLINE double math_deg2rad_f64(double x)
{
    return x * MATH_RADIANS_PER_DEGREE;
}

SCALAR_INLINE double math_rad2deg_f64(double x)
{
    return x * MATH_DEGREES_PER_RADIAN;
}

SCALAR_INLINE float math_deg2rad_f32(float x)
{
    return (float)math_deg2rad_f64(x);
}

SCALAR_INLINE float math_rad2deg_f32(float x)
{
    return (float)math_rad2deg_f64(x);
}

#endif
