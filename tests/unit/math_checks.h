/* What the tests of the maths library share: seeded samples, and errors measured against MPFR. */
#ifndef TENSQ_TESTS_MATH_CHECKS_H
#define TENSQ_TESTS_MATH_CHECKS_H

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include <mpfr.h>

#include "scalar/bits.h"
#include "suite.h"

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { TIMEOUT_SECONDS = 600 };

struct precision {
    const char *name;
    int digits, lowest_exponent, highest_exponent; /* The exponents of normal numbers. */
};

static const struct precision SINGLE = {"f32", FLT_MANT_DIG, FLT_MIN_EXP - 1, FLT_MAX_EXP - 1};
static const struct precision DOUBLE = {"f64", DBL_MANT_DIG, DBL_MIN_EXP - 1, DBL_MAX_EXP - 1};

/* MATH_EFFORT=N in the environment takes N times the samples, and prints the worst errors. */
static inline int sample_count(int usual)
{
    const char *effort = getenv("MATH_EFFORT");
    return effort ? usual * (int)strtol(effort, NULL, 10) : usual;
}

static inline bool prints_errors(void)
{
    return getenv("MATH_EFFORT") != NULL;
}

/* The upper half of Knuth's 64-bit linear congruential generator. */
static inline uint64_t random_word(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return *state >> 32;
}

static inline int random_whole(uint64_t *state, int lowest, int highest)
{
    return lowest + (int)(random_word(state) % (uint64_t)(highest - lowest + 1));
}

static inline double random_between(uint64_t *state, double low, double high)
{
    uint64_t upper = random_word(state), bits = upper << 32 | random_word(state);
    return low + (high - low) * ldexp((double)bits, -64);
}

/* A number of either sign, from any binade between two exponents with equal chance. */
static inline double random_binade(uint64_t *state, int lowest, int highest)
{
    int exponent = random_whole(state, lowest, highest);
    double size = ldexp(random_between(state, 1, 2), exponent);
    return random_word(state) & 1 ? -size : size;
}

static inline double random_anywhere(uint64_t *state, const struct precision *precision)
{
    return random_binade(state, precision->lowest_exponent - precision->digits + 1,
                         precision->highest_exponent);
}

/* A number that shares any count of leading bits with `centre`. */
static inline double random_near(uint64_t *state, double centre, const struct precision *precision)
{
    return centre + centre * random_binade(state, -precision->digits - 1, -2);
}

/* Equal, with the same sign if zero; or both NaN. */
static inline bool same_value(double a, double b)
{
    return f64_to_bits(f64_canonical(a)) == f64_to_bits(f64_canonical(b));
}

/* |actual - truth| in units of the last place of `magnitude`. An infinite `actual` counts as the
 * first power of two that overflows, and is right for anything beyond that. */
static inline double error_in_ulp(double actual, mpfr_srcptr truth, mpfr_srcptr magnitude,
                                  const struct precision *precision)
{
    if (isnan(actual) || mpfr_nan_p(truth))
        return isnan(actual) && mpfr_nan_p(truth) ? 0 : INFINITY;
    if (mpfr_inf_p(truth))
        return actual == mpfr_get_d(truth, MPFR_RNDN) ? 0 : INFINITY;
    MPFR_DECL_INIT(difference, DBL_MANT_DIG);
    mpfr_set_d(difference, actual, MPFR_RNDN);
    if (isinf(actual)) {
        mpfr_set_si_2exp(difference, actual < 0 ? -1 : 1, precision->highest_exponent + 1,
                         MPFR_RNDN);
        if (mpfr_cmpabs(truth, difference) >= 0 && (actual < 0) == (mpfr_sgn(truth) < 0))
            return 0;
    }
    long exponent = mpfr_regular_p(magnitude) ? mpfr_get_exp(magnitude) - 1 : 0;
    if (mpfr_zero_p(magnitude) || exponent < precision->lowest_exponent)
        exponent = precision->lowest_exponent;
    mpfr_sub(difference, difference, truth, MPFR_RNDN);
    mpfr_mul_2si(difference, difference, precision->digits - 1 - exponent, MPFR_RNDN);
    return fabs(mpfr_get_d(difference, MPFR_RNDN));
}

#endif
