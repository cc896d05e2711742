/* The constants and polynomials of the maths functions.
 * Written by scripts/generate/coefficients.py: change that, not this. */
#ifndef TENSQ_SCALAR_MATH_COEFFICIENTS_H
#define TENSQ_SCALAR_MATH_COEFFICIENTS_H

#include "scalar/bits.h"

/* Rounded to nearest. A name that ends in _LOW is what that rounding left out. */
#define MATH_HALF_PI 0x1.921fb54442d18p+0
#define MATH_HALF_PI_LOW 0x1.1a62633145c07p-54
#define MATH_ATAN_HALF 0x1.dac670561bb4fp-2
#define MATH_ATAN_HALF_LOW 0x1.a2b7f222f65e2p-56
#define MATH_LN2 0x1.62e42fefa39efp-1
#define MATH_LN2_LOW 0x1.abc9e3b39803fp-56
#define MATH_TWELFTH 0x1.5555555555555p-4
#define MATH_TWELFTH_LOW 0x1.5555555555555p-58
#define MATH_TWO_OVER_PI 0x1.45f306dc9c883p-1
#define MATH_TAN_EIGHTH_PI 0x1.a827999fcef32p-2
#define MATH_RADIANS_PER_DEGREE 0x1.1df46a2529d39p-6
#define MATH_DEGREES_PER_RADIAN 0x1.ca5dc1a63c1f8p+5
#define MATH_SQRT_HALF 0x1.6a09e667f3bcdp-1
#define MATH_SQRT_HALF_F32 0x1.6a09e6p-1f
#define MATH_LOG2_E 0x1.71547652b82fep+0
#define MATH_LOG2_E_F32 0x1.715476p+0f
#define MATH_LOG10_E 0x1.bcb7b1526e50ep-2

/* Parts of 15 and 24 bits. */
#define MATH_LN2_F32_PART1 0x1.62e4p-1f
#define MATH_LN2_F32_PART2 0x1.7f7d1cp-20f

/* Parts of 40 and 53 bits. */
#define MATH_LN2_PART1 0x1.62e42fefa4p-1
#define MATH_LN2_PART2 (-0x1.8432a1b0e2634p-43)

/* Parts of 32 and 53 bits. */
#define MATH_LOG2_E_PART1 0x1.71547652p+0
#define MATH_LOG2_E_PART2 0x1.705fc2eefa2p-33

/* Parts of 32 and 53 bits. */
#define MATH_LOG10_E_PART1 0x1.bcb7b152p-2
#define MATH_LOG10_E_PART2 0x1.b9438ca9aadd5p-36

/* Parts of 40 and 53 bits. */
#define MATH_LOG10_2_PART1 0x1.34413509f8p-2
#define MATH_LOG10_2_PART2 (-0x1.80433b83b532ap-44)

/* Parts of 28 and 53 bits. */
#define MATH_HALF_PI_WIDE_PART1 0x1.921fb54p+0
#define MATH_HALF_PI_WIDE_PART2 0x1.10b4611a62633p-30

/* Parts of 30, 30, 30 and 53 bits. */
#define MATH_HALF_PI_PART1 0x1.921fb548p+0
#define MATH_HALF_PI_PART2 (-0x1.de973dc8p-31)
#define MATH_HALF_PI_PART3 (-0x1.9d9cceb8p-62)
#define MATH_HALF_PI_PART4 (-0x1.1fc8f8cbb5bf7p-93)

enum { TWO_OVER_PI_WHOLE_WORDS = 2 };

/* 2 / pi in base 2^32, with TWO_OVER_PI_WHOLE_WORDS zeros before the point. The table is
 * inside a function so that host and device each get a copy. */
SCALAR_INLINE uint32_t two_over_pi_word(int index)
{
    /* clang-format off */
    static const uint32_t words[40] = {
        0x00000000, 0x00000000, 0xa2f9836e, 0x4e441529, 0xfc2757d1,
        0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561,
        0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c, 0xfe1deb1c,
        0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41,
        0x3991d639, 0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff,
        0xde05980f, 0xef2f118b, 0x5a0a6d1f, 0x6d367ecf, 0x27cb09b7,
        0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7,
        0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab,
    };
    /* clang-format on */
    return words[index];
}

enum { FIXED_LN2 = 0, FIXED_FACTORIALS = 43 };

/* The words of a struct fixed: ln(2), and after it 1 / index!. */
SCALAR_INLINE uint64_t fixed_constant_word(int index, int word)
{
    static const uint64_t words[FIXED_FACTORIALS + 1][3] = {
        {0x58b90bfbe8e7bcd5, 0xe4f1d9cc01f97b57, 0xa079a193394c5b16},
        {0x8000000000000000, 0x0000000000000000, 0x0000000000000000},
        {0x4000000000000000, 0x0000000000000000, 0x0000000000000000},
        {0x1555555555555555, 0x5555555555555555, 0x5555555555555555},
        {0x0555555555555555, 0x5555555555555555, 0x5555555555555555},
        {0x0111111111111111, 0x1111111111111111, 0x1111111111111111},
        {0x002d82d82d82d82d, 0x82d82d82d82d82d8, 0x2d82d82d82d82d82},
        {0x0006806806806806, 0x8068068068068068, 0x0680680680680680},
        {0x0000d00d00d00d00, 0xd00d00d00d00d00d, 0x00d00d00d00d00d0},
        {0x0000171de3a556c7, 0x338faac1c88e5001, 0x71de3a556c7338fa},
        {0x0000024fc9f6ef13, 0xeb8e5de02da7d4cc, 0xf1c96c3bbe0b85b2},
        {0x00000035cc8acfea, 0x89c71fce8fc9706f, 0xb8e3c4056e5e236d},
        {0x000000047bb63bfe, 0x3625ed5136a61eb3, 0xfa12fb0073dd2d9e},
        {0x000000005849184e, 0xa1b425f28e0cc748, 0xebda134ecdd5efd1},
        {0x00000000064e5d2a, 0x301f27482eb7c517, 0x7e8f93aa3346236a},
        {0x00000000006b9fcf, 0x9ccee07c476195ac, 0x3ba32bfa47af57b1},
        {0x000000000006b9fc, 0xf9ccee07c476195a, 0xc3ba32bfa47af57b},
        {0x000000000000654b, 0x1dc0c2b529ac9814, 0x65ddc6bffa9dd234},
        {0x00000000000005a0, 0x9e18ee5f65deec01, 0x221a8b0aaa5e19e6},
        {0x000000000000004b, 0xd26d1a05055c9328, 0x7b0edee59d2d5fad},
        {0x0000000000000003, 0xca8574804044a0f5, 0x395a57f1e17577fb},
        {0x0000000000000000, 0x2e371dedb9eae317, 0xde28df9dcdc8a430},
        {0x0000000000000000, 0x0219c72db6ff0a52, 0x8a19216fe671d8ea},
        {0x0000000000000000, 0x001761b413163819, 0xd97b8704dd7f6279},
        {0x0000000000000000, 0x0000f96780cb97ab, 0xbe6525a033e54ec5},
        {0x0000000000000000, 0x000009f9e66e8b2f, 0xd46a722520cbbb78},
        {0x0000000000000000, 0x000000623a17f1a9, 0x39668e3c8142e9ac},
        {0x0000000000000000, 0x00000003a356385b, 0x99d464153431e2ba},
        {0x0000000000000000, 0x000000002143144c, 0x6a10ba6e78b8a386},
        {0x0000000000000000, 0x0000000001259f98, 0xb4358ad7abe30e77},
        {0x0000000000000000, 0x000000000009c996, 0x2823eb0730656f6a},
        {0x0000000000000000, 0x00000000000050d3, 0x4b9e0fd6f10b87b9},
        {0x0000000000000000, 0x0000000000000286, 0x9a5cf07eb7885c3d},
        {0x0000000000000000, 0x0000000000000013, 0x981254dd0d51b538},
        {0x0000000000000000, 0x0000000000000000, 0x9388118e07ebd09f},
        {0x0000000000000000, 0x0000000000000000, 0x04371671c5b647ca},
        {0x0000000000000000, 0x0000000000000000, 0x001df983290c2ca9},
        {0x0000000000000000, 0x0000000000000000, 0x0000cf6468e4a742},
        {0x0000000000000000, 0x0000000000000000, 0x000005752b2e7030},
        {0x0000000000000000, 0x0000000000000000, 0x00000023d3289349},
        {0x0000000000000000, 0x0000000000000000, 0x00000000e5476a15},
        {0x0000000000000000, 0x0000000000000000, 0x0000000005979870},
        {0x0000000000000000, 0x0000000000000000, 0x00000000002215ea},
        {0x0000000000000000, 0x0000000000000000, 0x000000000000caed},
    };
    return words[index][word];
}

/* exp(r) = 1 + r + r^2 P(r); P on [-0.3467, 0.3467], error 2^-28.2. */
SCALAR_INLINE float polynomial_exp_f32(float x)
{
    float square = x * x;
    float p = 0x1.6a5fc8p-10f;
    p = p * square + (0x1.123abp-7f * x + 0x1.5558ap-5f);
    p = p * square + (0x1.55549p-3f * x + 0x1.fffffcp-2f);
    return p;
}

/* exp(r) = 1 + r + r^2 P(r); P on [-0.3467, 0.3467], error 2^-61.6. */
SCALAR_INLINE double polynomial_exp_f64(double x)
{
    double square = x * x;
    double p = 0x1.1f1a1b34bb995p-29;
    p = p * x + 0x1.af5f2f418f0fcp-26;
    p = p * square + (0x1.27e513481412p-22 * x + 0x1.71ddf80de86f4p-19);
    p = p * square + (0x1.a01a018e0a401p-16 * x + 0x1.a01a01b003fe2p-13);
    p = p * square + (0x1.6c16c16c1ab06p-10 * x + 0x1.111111110f654p-7);
    p = p * square + (0x1.555555555554dp-5 * x + 0x1.5555555555559p-3);
    p = p * x + 0x1p-1;
    return p;
}

/* 2^r = 1 + r P(r); P on [-0.5, 0.5], error 2^-27.9. */
SCALAR_INLINE float polynomial_exp2_f32(float x)
{
    float square = x * x;
    float p = 0x1.3ec208p-13f;
    p = p * square + (0x1.5f0ca2p-10f * x + 0x1.3b31fcp-7f);
    p = p * square + (0x1.c6af74p-5f * x + 0x1.ebfbd6p-3f);
    p = p * x + 0x1.62e43p-1f;
    return p;
}

/* 2^r = 1 + r P(r); P on [-0.5, 0.5], error 2^-32.0. */
SCALAR_INLINE double polynomial_exp2_wide(double x)
{
    double square = x * x;
    double p = 0x1.ffc96d1b28a5fp-17;
    p = p * square + (0x1.443f6101b8edfp-13 * x + 0x1.5d88bf82f8455p-10);
    p = p * square + (0x1.3b2a1c37a3eaep-7 * x + 0x1.c6b08cb00dffdp-5);
    p = p * square + (0x1.ebfbe0452ed27p-3 * x + 0x1.62e42fefd377bp-1);
    return p;
}

/* sinh(r) = r + r^3 P(r^2); P on [0.0, 0.1202], error 2^-61.7. */
SCALAR_INLINE double polynomial_sinh_f64(double x)
{
    double square = x * x;
    double p = 0x1.af5f39e026392p-26;
    p = p * square + (0x1.71ddf80862076p-19 * x + 0x1.a01a01b005d0ep-13);
    p = p * square + (0x1.111111110f651p-7 * x + 0x1.5555555555559p-3);
    return p;
}

/* cosh(r) = 1 + r^2 / 2 + r^4 P(r^2); P on [0.0, 0.1202], error 2^-70.0. */
SCALAR_INLINE double polynomial_cosh_f64(double x)
{
    double square = x * x;
    double p = 0x1.1f8bc05e65ba2p-29;
    p = p * square + (0x1.27e4cc20e915fp-22 * x + 0x1.a01a01ad79331p-16);
    p = p * square + (0x1.6c16c16c15007p-10 * x + 0x1.5555555555558p-5);
    return p;
}

/* tanh(r) = r + r^3 P(r^2); P on [0.0, 0.7656], error 2^-26.4. */
SCALAR_INLINE float polynomial_tanh_f32(float x)
{
    float p = 0x1.674688p-10f;
    p = p * x - 0x1.cae4d6p-8f;
    p = p * x + 0x1.58541ap-6f;
    p = p * x - 0x1.b8696ep-5f;
    p = p * x + 0x1.1104aap-3f;
    p = p * x - 0x1.555518p-2f;
    return p;
}

/* log(1 + f) = f + f^2 P(f); P on [-0.2929, 0.4142], error 2^-27.8. */
SCALAR_INLINE float polynomial_log_f32(float x)
{
    float square = x * x;
    float p = -0x1.382978p-4f;
    p = p * x + 0x1.085926p-3f;
    p = p * square + (-0x1.0f416cp-3f * x + 0x1.226f18p-3f);
    p = p * square + (-0x1.5425b8p-3f * x + 0x1.99a41p-3f);
    p = p * square + (-0x1.000432p-2f * x + 0x1.55555p-2f);
    p = p * x - 0x1.fffff8p-2f;
    return p;
}

/* 2 atanh(r / 2) = r + r^3 P(r^2); P on [0.0, 0.1178], error 2^-37.6. */
SCALAR_INLINE double polynomial_log_wide(double x)
{
    double square = x * x;
    double p = 0x1.e2f55373cc332p-12;
    p = p * x + 0x1.2438e0a50aff1p-9;
    p = p * square + (0x1.999a7a5f096bp-7 * x + 0x1.555554fdb879fp-4);
    return p;
}

/* 2 atanh(r / 2) = r + r^3 P(r^2); P on [0.0, 0.1178], error 2^-59.5. */
SCALAR_INLINE double polynomial_log_f64(double x)
{
    double square = x * x;
    double p = 0x1.2f0405e403a95p-18;
    p = p * square + (0x1.39a1e4f6ba0f9p-16 * x + 0x1.74663cf038723p-14);
    p = p * square + (0x1.c71c5214dc714p-12 * x + 0x1.24924941e0207p-9);
    p = p * square + (0x1.999999997ff3p-7 * x + 0x1.5555555555592p-4);
    return p;
}

/* 2 atanh(r / 2) = r + r^3 / 12 + r^5 P(r^2); P on [0.0, 0.1178], error 2^-73.5. */
SCALAR_INLINE double polynomial_log_precise(double x)
{
    double square = x * x;
    double p = 0x1.eabd05bb05728p-23;
    p = p * square + (0x1.de3e8aab1f32ap-21 * x + 0x1.112067f2a5626p-18);
    p = p * square + (0x1.3b1364fa68292p-16 * x + 0x1.745d1828a1557p-14);
    p = p * square + (0x1.c71c71c597e59p-12 * x + 0x1.2492492492f49p-9);
    p = p * x + 0x1.9999999999996p-7;
    return p;
}

/* sin(r) = r + r^3 P(r^2); P on [0.0, 2.468], error 2^-35.3. */
SCALAR_INLINE double polynomial_sin_wide(double x)
{
    double square = x * x;
    double p = -0x1.9a66dc4fe13cp-26;
    p = p * square + (0x1.71706c9008eb5p-19 * x - 0x1.a017d8ff654a1p-13);
    p = p * square + (0x1.11110c47e7fbdp-7 * x - 0x1.555555476021cp-3);
    return p;
}

/* tan(r) = r + r^3 P(r^2); P on [0.0, 0.617], error 2^-29.6. */
SCALAR_INLINE double polynomial_tan_wide(double x)
{
    double square = x * x;
    double p = 0x1.1eddcde21a44ap-8;
    p = p * square + (0x1.6fadd47f91f6fp-14 * x + 0x1.631d62a704a97p-7);
    p = p * square + (0x1.5cadb4dbda48p-6 * x + 0x1.badc1447c07cp-5);
    p = p * square + (0x1.110d8c8a9a273p-3 * x + 0x1.5555605ff7ba4p-2);
    return p;
}

/* sin(r) = r + r^3 P(r^2); P on [0.0, 0.617], error 2^-62.9. */
SCALAR_INLINE double polynomial_sin_f64(double x)
{
    double square = x * x;
    double p = -0x1.a53e8a553b108p-41;
    p = p * x + 0x1.611466701c49ep-33;
    p = p * square + (-0x1.ae643cdccab94p-26 * x + 0x1.71de3a3fc97f8p-19);
    p = p * square + (-0x1.a01a01a0069ep-13 * x + 0x1.111111111108ap-7);
    p = p * x - 0x1.5555555555555p-3;
    return p;
}

/* cos(r) = 1 - r^2 / 2 + r^4 P(r^2); P on [0.0, 0.617], error 2^-63.9. */
SCALAR_INLINE double polynomial_cos_f64(double x)
{
    double square = x * x;
    double p = -0x1.8fa6a8b503d53p-37;
    p = p * x + 0x1.1ee9dc18ef86cp-29;
    p = p * square + (-0x1.27e4f7f1ff11ap-22 * x + 0x1.a01a019c8fb1p-16);
    p = p * square + (-0x1.6c16c16c15019p-10 * x + 0x1.555555555554bp-5);
    return p;
}

/* asin(r) = r + r^3 P(r^2); P on [0.0, 0.25], error 2^-31.8. */
SCALAR_INLINE double polynomial_asin_wide(double x)
{
    double square = x * x;
    double p = 0x1.33520b551dfbep-5;
    p = p * x + 0x1.d929d14221b07p-7;
    p = p * square + (0x1.049101e1cae21p-5 * x + 0x1.6caee23cafe8fp-5);
    p = p * square + (0x1.33387c5832d3ep-4 * x + 0x1.55554c5f8ac65p-3);
    return p;
}

/* asin(r) = r + r^3 P(r^2); P on [0.0, 0.25], error 2^-59.9. */
SCALAR_INLINE double polynomial_asin_f64(double x)
{
    double square = x * x;
    double p = 0x1.0b3ed539c1ea1p-5;
    p = p * x - 0x1.57e42ef9ff77p-6;
    p = p * square + (0x1.638a96a545263p-6 * x + 0x1.e63009ff49a3ep-9);
    p = p * square + (0x1.6138b4041511ep-7 * x + 0x1.7586372ff3ed4p-7);
    p = p * square + (0x1.ca1f78a5ace74p-7 * x + 0x1.1c49f133ca33cp-6);
    p = p * square + (0x1.6e8bded4e743fp-6 * x + 0x1.f1c71a95511a5p-6);
    p = p * square + (0x1.6db6db721193bp-5 * x + 0x1.333333332e13dp-4);
    p = p * x + 0x1.5555555555577p-3;
    return p;
}

/* atan(r) = r + r^3 P(r^2); P on [0.0, 0.1716], error 2^-30.5. */
SCALAR_INLINE double polynomial_atan_wide(double x)
{
    double square = x * x;
    double p = -0x1.f1cd55f0addc9p-5;
    p = p * square + (0x1.b1e5cde1cf6d1p-4 * x - 0x1.23b4b2e93aeedp-3);
    p = p * square + (0x1.99919003ccd07p-3 * x - 0x1.5555491aa3311p-2);
    return p;
}

/* atan(r) = r + r^3 P(r^2); P on [0.0, 0.0625], error 2^-63.7. */
SCALAR_INLINE double polynomial_atan_f64(double x)
{
    double square = x * x;
    double p = -0x1.47b3eb06f5d09p-5;
    p = p * square + (0x1.d4fce5731d03ep-5 * x - 0x1.109c4ce00ceeep-4);
    p = p * square + (0x1.3b0ea97bab6c9p-4 * x - 0x1.745cf4edfa19ap-4);
    p = p * square + (0x1.c71c71392de77p-4 * x - 0x1.24924923ec477p-3);
    p = p * square + (0x1.9999999998db7p-3 * x - 0x1.5555555555553p-2);
    return p;
}

/* erf(r) = r + r P(r^2); P on [0.0, 0.7656], error 2^-26.1. */
SCALAR_INLINE float polynomial_erf_near_f32(float x)
{
    float p = -0x1.440506p-11f;
    p = p * x + 0x1.497864p-8f;
    p = p * x - 0x1.b6e3eap-6f;
    p = p * x + 0x1.ce1fdp-4f;
    p = p * x - 0x1.8127p-2f;
    p = p * x + 0x1.06eba6p-3f;
    return p;
}

/* erfc(r) = 2^P(r - 1); P on [-0.125, 3.0], error 2^-27.6. */
SCALAR_INLINE float polynomial_erf_far_f32(float x)
{
    float square = x * x;
    float p = 0x1.2e4506p-12f;
    p = p * x - 0x1.6435fcp-9f;
    p = p * square + (0x1.d77f92p-7f * x - 0x1.eb162cp-5f);
    p = p * square + (-0x1.37624cp+0f * x - 0x1.e7532cp+1f);
    p = p * x - 0x1.558eaep+1f;
    return p;
}

/* erf(r) = r + r P(r^2); P on [0.0, 0.7656], error 2^-56.3. */
SCALAR_INLINE double polynomial_erf_near_f64(double x)
{
    double square = x * x;
    double p = -0x1.f10bda8431a2ep-31;
    p = p * x + 0x1.eaf6426d34ee8p-27;
    p = p * square + (-0x1.5e7f0bf4540edp-23 * x + 0x1.b9d921e8c0977p-20);
    p = p * square + (-0x1.f4d23056c63d4p-17 * x + 0x1.f9a32dfaa5b27p-14);
    p = p * square + (-0x1.c02db4817d889p-11 * x + 0x1.565bcd129820ap-8);
    p = p * square + (-0x1.b82ce312ae2cep-6 * x + 0x1.ce2f21a0436e7p-4);
    p = p * x - 0x1.812746b0379fep-2;
    p = p * x + 0x1.06eba8214db69p-3;
    return p;
}

/* erfc(r) = exp(-r^2) P((r - 1) / (r + 3)); P on [-0.03226, 0.5556], error 2^-58.6. */
SCALAR_INLINE double polynomial_erf_far_f64(double x)
{
    double square = x * x;
    double p = -0x1.749a9552e5a71p-11;
    p = p * square + (0x1.5594199cb8983p-9 * x + 0x1.add4bad36c228p-14);
    p = p * square + (-0x1.122344270e3bp-7 * x - 0x1.1dde6f0280765p-9);
    p = p * square + (0x1.5d5184402416p-5 * x - 0x1.6e891acd8aeb9p-6);
    p = p * square + (-0x1.caa4a2a445d2fp-3 * x + 0x1.72a5350d07cb9p-1);
    p = p * square + (-0x1.39364124cd086p+0 * x + 0x1.60896c86e9909p+0);
    p = p * x - 0x1.17c4e3f17c05p+0;
    p = p * x + 0x1.b5d8780f956b2p-2;
    return p;
}

/* Phi(-r) = exp(-r^2 / 2) u P(u), u = 1 / (r + 4); P on [0.05, 0.25], error 2^-29.2. */
SCALAR_INLINE double polynomial_normal_tail_wide(double x)
{
    double square = x * x;
    double p = -0x1.663d7bd1df354p+15;
    p = p * square + (0x1.503b7ddf08d97p+16 * x - 0x1.e1ef92b85283fp+15);
    p = p * square + (0x1.41c99cd103f8bp+14 * x - 0x1.d0cc72710f5a8p+11);
    p = p * square + (0x1.6d26a0380d3fbp+9 * x + 0x1.d3df1fd5ba278p+3);
    p = p * square + (0x1.7d110c53fa6ecp+4 * x + 0x1.7750fc956470fp+2);
    p = p * square + (0x1.993546a5393bdp+0 * x + 0x1.987d54e6b37efp-2);
    return p;
}

/* cbrt(m) = P(m); P on [0.5, 4.0], error 2^-10.5. */
SCALAR_INLINE double polynomial_cbrt_guess(double x)
{
    double square = x * x;
    double p = 0x1.23ab53570eb17p-9;
    p = p * x - 0x1.ddfd05715e977p-6;
    p = p * square + (0x1.395e68e92ffb7p-3 * x - 0x1.b462e26ea2f4fp-2);
    p = p * square + (0x1.ab42b2da38532p-1 * x + 0x1.dd5fd6ba8ca86p-2);
    return p;
}

/* cbrt(1 + d) = 1 + d P(d); P on [-0.00625, 0.00625], error 2^-62.6. */
SCALAR_INLINE double polynomial_cbrt_correction(double x)
{
    double square = x * x;
    double p = -0x1.8095cf290579fp-6;
    p = p * x + 0x1.ee76ace8ed56fp-6;
    p = p * square + (-0x1.511e8d278f412p-5 * x + 0x1.f9add3bd0801ep-5);
    p = p * square + (-0x1.c71c71c71c728p-4 * x + 0x1.5555555555558p-2);
    return p;
}

#endif
