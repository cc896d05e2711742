/* The complex maths functions: accuracy against their formulas in MPFR, and special values against
 * C99's Annex G and NumPy. */
#include "math_checks.h"
#include "scalar/math/complex.h"

enum { TRUTH_BITS = 192, SAMPLES = 1000 };

/* MPFR's own exponents would overflow with larger real parts. */
#define LARGEST_GROWTH 4000.0

struct exact {
    mpfr_t re, im;
};

/* Operands a and b, the true result, and room for working. */
struct sheet {
    struct exact a, b, result, work;
};

static void true_multiply(struct sheet *s)
{
    mpfr_fmms(s->result.re, s->a.re, s->b.re, s->a.im, s->b.im, MPFR_RNDN);
    mpfr_fmma(s->result.im, s->a.re, s->b.im, s->a.im, s->b.re, MPFR_RNDN);
}

static void divide_parts(struct exact *result, const struct exact *z, mpfr_srcptr divisor)
{
    mpfr_div(result->re, z->re, divisor, MPFR_RNDN);
    mpfr_div(result->im, z->im, divisor, MPFR_RNDN);
}

static void true_divide(struct sheet *s)
{
    mpfr_neg(s->b.im, s->b.im, MPFR_RNDN);
    true_multiply(s);
    mpfr_fmma(s->work.re, s->b.re, s->b.re, s->b.im, s->b.im, MPFR_RNDN);
    divide_parts(&s->result, &s->result, s->work.re);
}

static void true_sign(struct sheet *s)
{
    mpfr_hypot(s->work.re, s->a.re, s->a.im, MPFR_RNDN);
    divide_parts(&s->result, &s->a, s->work.re);
}

static void true_reciprocal(struct sheet *s)
{
    true_sign(s);
    mpfr_neg(s->result.im, s->result.im, MPFR_RNDN);
    divide_parts(&s->result, &s->result, s->work.re);
}

static void true_exp(struct sheet *s)
{
    mpfr_exp(s->work.re, s->a.re, MPFR_RNDN);
    mpfr_sin_cos(s->result.im, s->result.re, s->a.im, MPFR_RNDN);
    mpfr_mul(s->result.re, s->result.re, s->work.re, MPFR_RNDN);
    mpfr_mul(s->result.im, s->result.im, s->work.re, MPFR_RNDN);
}

static void true_log(struct sheet *s)
{
    mpfr_hypot(s->result.re, s->a.re, s->a.im, MPFR_RNDN);
    mpfr_log(s->result.re, s->result.re, MPFR_RNDN);
    mpfr_atan2(s->result.im, s->a.im, s->a.re, MPFR_RNDN);
}

static void swap(struct exact *a, struct exact *b)
{
    mpfr_swap(a->re, b->re);
    mpfr_swap(a->im, b->im);
}

static void true_pow(struct sheet *s)
{
    true_log(s);
    swap(&s->a, &s->result);
    true_multiply(s);
    swap(&s->a, &s->result);
    true_exp(s);
}

static void true_sqrt(struct sheet *s)
{
    mpfr_set_d(s->b.re, 0.5, MPFR_RNDN);
    mpfr_set_d(s->b.im, 0, MPFR_RNDN);
    true_pow(s);
}

/* Leaves sinh(x) and cosh(x) in work, and cos(y) and sin(y) in b, for a = x + iy. */
static void hyperbolic_factors(struct sheet *s)
{
    mpfr_sinh(s->work.re, s->a.re, MPFR_RNDN);
    mpfr_cosh(s->work.im, s->a.re, MPFR_RNDN);
    mpfr_sin_cos(s->b.im, s->b.re, s->a.im, MPFR_RNDN);
}

static void true_sinh(struct sheet *s)
{
    hyperbolic_factors(s);
    mpfr_mul(s->result.re, s->work.re, s->b.re, MPFR_RNDN);
    mpfr_mul(s->result.im, s->work.im, s->b.im, MPFR_RNDN);
}

static void true_cosh(struct sheet *s)
{
    hyperbolic_factors(s);
    mpfr_mul(s->result.re, s->work.im, s->b.re, MPFR_RNDN);
    mpfr_mul(s->result.im, s->work.re, s->b.im, MPFR_RNDN);
}

static void true_tanh(struct sheet *s)
{
    true_sinh(s);
    swap(&s->a, &s->result);
    mpfr_mul(s->b.re, s->work.im, s->b.re, MPFR_RNDN);
    mpfr_mul(s->b.im, s->work.re, s->b.im, MPFR_RNDN);
    true_divide(s);
}

static void times_i(struct exact *z)
{
    mpfr_swap(z->re, z->im);
    mpfr_neg(z->re, z->re, MPFR_RNDN);
}

static void over_i(struct exact *z)
{
    mpfr_swap(z->re, z->im);
    mpfr_neg(z->im, z->im, MPFR_RNDN);
}

static void true_sin(struct sheet *s)
{
    times_i(&s->a);
    true_sinh(s);
    over_i(&s->result);
}

static void true_cos(struct sheet *s)
{
    times_i(&s->a);
    true_cosh(s);
}

static void true_tan(struct sheet *s)
{
    times_i(&s->a);
    true_tanh(s);
    over_i(&s->result);
}

/* Which part of the argument the function grows with exponentially. */
enum growth { NEITHER, REAL, IMAGINARY };

/* The bounds are in ULP of the result's magnitude. */
static const struct function {
    const char *name;
    struct complex128 (*unary)(struct complex128);
    struct complex128 (*binary)(struct complex128, struct complex128);
    void (*truth)(struct sheet *);
    enum growth growth;
    double bound;
} FUNCTIONS[] = {
    {"reciprocal", complex_reciprocal, NULL, true_reciprocal, NEITHER, 4},
    {"sign", complex_sign, NULL, true_sign, NEITHER, 2},
    {"sqrt", complex_sqrt, NULL, true_sqrt, NEITHER, 3},
    {"exp", complex_exp, NULL, true_exp, REAL, 4},
    {"log", complex_log, NULL, true_log, NEITHER, 1},
    {"sinh", complex_sinh, NULL, true_sinh, REAL, 4},
    {"cosh", complex_cosh, NULL, true_cosh, REAL, 4},
    {"tanh", complex_tanh, NULL, true_tanh, REAL, 7},
    {"sin", complex_sin, NULL, true_sin, IMAGINARY, 4},
    {"cos", complex_cos, NULL, true_cos, IMAGINARY, 4},
    {"tan", complex_tan, NULL, true_tan, IMAGINARY, 7},
};
static const struct function MULTIPLY = {"multiply",    NULL,    complex_multiply,
                                         true_multiply, NEITHER, 2.5};
static const struct function DIVIDE = {"divide", NULL, complex_divide, true_divide, NEITHER, 5};
static const struct function POW = {"pow", NULL, complex_pow, true_pow, NEITHER, 7};

struct trial {
    const struct function *function;
    uint64_t random;
    double worst;
    struct complex128 a, b;
};

static double error_of(const struct function *function, struct complex128 a, struct complex128 b)
{
    struct sheet s;
    mpfr_inits2(TRUTH_BITS, s.a.re, s.a.im, s.b.re, s.b.im, s.result.re, s.result.im, s.work.re,
                s.work.im, (mpfr_ptr)NULL);
    mpfr_set_d(s.a.re, a.re, MPFR_RNDN);
    mpfr_set_d(s.a.im, a.im, MPFR_RNDN);
    mpfr_set_d(s.b.re, b.re, MPFR_RNDN);
    mpfr_set_d(s.b.im, b.im, MPFR_RNDN);
    function->truth(&s);
    mpfr_hypot(s.work.re, s.result.re, s.result.im, MPFR_RNDN);
    struct complex128 actual = function->unary ? function->unary(a) : function->binary(a, b);
    double error = hypot(error_in_ulp(actual.re, s.result.re, s.work.re, &DOUBLE),
                         error_in_ulp(actual.im, s.result.im, s.work.re, &DOUBLE));
    mpfr_clears(s.a.re, s.a.im, s.b.re, s.b.im, s.result.re, s.result.im, s.work.re, s.work.im,
                (mpfr_ptr)NULL);
    return error;
}

static void try_operands(struct trial *trial, struct complex128 a, struct complex128 b)
{
    if (trial->function->growth == REAL)
        a.re = fmod(a.re, LARGEST_GROWTH);
    if (trial->function->growth == IMAGINARY)
        a.im = fmod(a.im, LARGEST_GROWTH);
    double error = error_of(trial->function, a, b);
    if (error > trial->worst) {
        trial->worst = error;
        trial->a = a;
        trial->b = b;
    }
}

static void conclude(const struct trial *trial)
{
    if (prints_errors())
        printf("complex_%s: %.3f ULP\n", trial->function->name, trial->worst);
    fflush(stdout);
    ck_assert_msg(trial->worst <= trial->function->bound,
                  "complex_%s errs by %.3f ULP at (%a, %a), (%a, %a)", trial->function->name,
                  trial->worst, trial->a.re, trial->a.im, trial->b.re, trial->b.im);
}

static struct complex128 random_in_binades(uint64_t *random, int lowest, int highest)
{
    double re = random_binade(random, lowest, highest);
    return complex_of(re, random_binade(random, lowest, highest));
}

static struct complex128 random_near_circle(uint64_t *random)
{
    double angle = random_binade(random, -30, 1), radius = random_near(random, 1, &DOUBLE);
    return complex_of(radius * cos(angle), radius * sin(angle));
}

enum kind { USUAL, ANYWHERE, BALANCED, TINY, VAST, CIRCLE, GROWING, POLE, KINDS };

static struct complex128 random_of_kind(uint64_t *random, enum kind kind)
{
    const int lowest = DBL_MIN_EXP - DBL_MANT_DIG, highest = DBL_MAX_EXP - 1;
    int exponent = random_whole(random, lowest, highest - 4);
    double small = random_binade(random, -60, 0), quarters = random_whole(random, 1, 9);
    switch (kind) {
    case ANYWHERE:
        return random_in_binades(random, lowest, highest);
    case BALANCED:
        return random_in_binades(random, exponent, exponent + 4);
    case TINY:
        return random_in_binades(random, lowest, lowest + DBL_MANT_DIG);
    case VAST:
        return random_in_binades(random, highest - 1, highest);
    case CIRCLE:
        return random_near_circle(random);
    case GROWING:
        return complex_of(random_near(random, copysign(710, small), &DOUBLE), quarters);
    case POLE:
        return complex_of(small, random_near(random, quarters * M_PI_2, &DOUBLE));
    default:
        return random_in_binades(random, -4, 4);
    }
}

START_TEST(unary_functions_keep_their_bounds)
{
    struct trial trial = {.function = &FUNCTIONS[_i], .random = _i};
    for (int i = 0, count = sample_count(SAMPLES * KINDS); i < count; i++) {
        struct complex128 z = random_of_kind(&trial.random, i % KINDS);
        try_operands(&trial, i / KINDS % 2 ? complex_exchange(z) : z, z);
    }
    conclude(&trial);
}
END_TEST

START_TEST(products_keep_their_bound)
{
    struct trial trial = {.function = &MULTIPLY};
    for (int i = 0, count = sample_count(SAMPLES * KINDS); i < count; i++) {
        struct complex128 a = random_of_kind(&trial.random, USUAL);
        try_operands(&trial, a, random_of_kind(&trial.random, USUAL));
    }
    conclude(&trial);
}
END_TEST

START_TEST(quotients_keep_their_bound)
{
    struct trial trial = {.function = &DIVIDE};
    for (int i = 0, count = sample_count(SAMPLES * KINDS * KINDS); i < count; i++) {
        struct complex128 a = random_of_kind(&trial.random, i % KINDS);
        try_operands(&trial, a, random_of_kind(&trial.random, i / KINDS % KINDS));
    }
    conclude(&trial);
}
END_TEST

START_TEST(powers_keep_their_bound)
{
    const int reach = 128;
    struct trial trial = {.function = &POW};
    uint64_t *random = &trial.random;
    for (int i = 0, count = sample_count(SAMPLES * KINDS); i < count; i++) {
        struct complex128 z = random_of_kind(random, i % KINDS);
        try_operands(&trial, z, complex_of(random_whole(random, -4, 4), 0));
        try_operands(&trial, z, complex_of(random_whole(random, -reach, reach), 0));
        try_operands(&trial, z, complex_of(random_between(random, -reach, reach), 0));
        try_operands(&trial, z, random_in_binades(random, -3, 5));
    }
    conclude(&trial);
}
END_TEST

static void assert_same(struct complex128 actual, struct complex128 expected, int row)
{
    ck_assert_msg(same_value(actual.re, expected.re) && same_value(actual.im, expected.im),
                  "row %d gives (%a, %a), not (%a, %a)", row, actual.re, actual.im, expected.re,
                  expected.im);
}

#define INF INFINITY

static const struct {
    struct complex128 (*function)(struct complex128);
    struct complex128 z, expected;
} UNARY_CASES[] = {
    {complex_sqrt, {-4, 0}, {0, 2}},
    {complex_sqrt, {-4, -0.0}, {0, -2}},
    {complex_sqrt, {3, 4}, {2, 1}},
    {complex_sqrt, {-0.0, -0.0}, {0, -0.0}},
    {complex_sqrt, {NAN, -INF}, {INF, -INF}},
    {complex_sqrt, {-INF, 1}, {0, INF}},
    {complex_sqrt, {INF, -1}, {INF, -0.0}},
    {complex_sqrt, {INF, NAN}, {INF, NAN}},
    {complex_sqrt, {-INF, NAN}, {NAN, INF}},
    {complex_sqrt, {-INF, -NAN}, {NAN, INF}},
    {complex_exp, {0, -0.0}, {1, -0.0}},
    {complex_exp, {INF, 0}, {INF, 0}},
    {complex_exp, {NAN, -0.0}, {NAN, -0.0}},
    {complex_exp, {-INF, 2}, {-0.0, 0}},
    {complex_exp, {INF, 4}, {-INF, -INF}},
    {complex_exp, {INF, INF}, {INF, NAN}},
    {complex_exp, {-INF, -NAN}, {0, 0}},
    {complex_exp, {1, INF}, {NAN, NAN}},
    {complex_log, {1, 0}, {0, 0}},
    {complex_log, {-1, 0}, {0, M_PI}},
    {complex_log, {-1, -0.0}, {0, -M_PI}},
    {complex_log, {-0.0, 0}, {-INF, M_PI}},
    {complex_log, {0, -0.0}, {-INF, -0.0}},
    {complex_log, {INF, INF}, {INF, M_PI_4}},
    {complex_log, {NAN, -INF}, {INF, NAN}},
    {complex_log, {1, NAN}, {NAN, NAN}},
    {complex_sinh, {-0.0, -0.0}, {-0.0, -0.0}},
    {complex_sinh, {0, INF}, {0, NAN}},
    {complex_sinh, {-INF, 0}, {-INF, 0}},
    {complex_sinh, {INF, 2}, {-INF, INF}},
    {complex_sinh, {INF, NAN}, {INF, NAN}},
    {complex_sinh, {NAN, -0.0}, {NAN, -0.0}},
    {complex_cosh, {-0.0, 0}, {1, -0.0}},
    {complex_cosh, {0, INF}, {NAN, 0}},
    {complex_cosh, {-INF, 0}, {INF, -0.0}},
    {complex_cosh, {INF, 2}, {-INF, INF}},
    {complex_cosh, {-INF, INF}, {INF, NAN}},
    {complex_cosh, {NAN, 1}, {NAN, NAN}},
    {complex_tanh, {-0.0, 0}, {-0.0, 0}},
    {complex_tanh, {0, INF}, {0, NAN}},
    {complex_tanh, {1, INF}, {NAN, NAN}},
    {complex_tanh, {INF, 2}, {1, -0.0}},
    {complex_tanh, {-1e300, 1}, {-1, 0}},
    {complex_tanh, {-INF, NAN}, {-1, 0}},
    {complex_tanh, {NAN, 0}, {NAN, 0}},
    {complex_sin, {0, -INF}, {0, -INF}},
    {complex_cos, {0, 0}, {1, -0.0}},
    {complex_tan, {1, -INF}, {0, -1}},
    {complex_sign, {-0.0, -0.0}, {0, 0}},
    {complex_sign, {3, -4}, {0.6, -0.8}},
    {complex_sign, {-INF, 1}, {-1, 0}},
    {complex_sign, {NAN, INF}, {0, 1}},
    {complex_sign, {INF, INF}, {NAN, NAN}},
    {complex_reciprocal, {2, 0}, {0.5, -0.0}},
    {complex_reciprocal, {0, 0}, {NAN, NAN}},
    {complex_reciprocal, {1, INF}, {0, -0.0}},
};

static const struct {
    struct complex128 (*function)(struct complex128, struct complex128);
    struct complex128 a, b, expected;
} BINARY_CASES[] = {
    {complex_multiply, {1, 2}, {3, 4}, {-5, 10}},
    {complex_divide, {-5, 10}, {3, 4}, {1, 2}},
    {complex_divide, {1, -1}, {-0.0, 0}, {INF, -INF}},
    {complex_divide, {1, 0}, {0, 0}, {INF, NAN}},
    {complex_divide, {1, 1}, {INF, 0}, {0, 0}},
    {complex_divide, {1e300, 1e-300}, {1, 0}, {1e300, 1e-300}},
    {complex_divide, {DBL_MAX, DBL_MAX}, {DBL_MAX, DBL_MAX}, {1, 0}},
    {complex_pow, {NAN, INF}, {0, 0}, {1, 0}},
    {complex_pow, {0, 0}, {2, 1}, {0, 0}},
    {complex_pow, {0, 0}, {-1, 0}, {NAN, NAN}},
    {complex_pow, {INF, -0.0}, {1, 0}, {INF, -0.0}},
    {complex_pow, {0, 1}, {2, 0}, {-1, 0}},
    {complex_pow, {1, 2}, {7, 0}, {29, 278}},
    {complex_pow, {1, 1}, {-2, 0}, {0, -0.5}},
    {complex_pow, {4, 0}, {0.5, 0}, {2, 0}},
    {complex_pow, {4, -0.0}, {0.5, 0}, {2, 0}},
    {complex_pow, {2, 0}, {1000, 0}, {0x1p1000, 0}},
    {complex_pow, {NAN, 0}, {0.5, 0}, {NAN, NAN}},
    {complex_pow, {INF, NAN}, {0.5, 0}, {INF, NAN}},
};

START_TEST(special_values_are_exact)
{
    for (int i = 0; i < COUNT_OF(UNARY_CASES); i++)
        assert_same(UNARY_CASES[i].function(UNARY_CASES[i].z), UNARY_CASES[i].expected, i);
    for (int i = 0; i < COUNT_OF(BINARY_CASES); i++)
        assert_same(BINARY_CASES[i].function(BINARY_CASES[i].a, BINARY_CASES[i].b),
                    BINARY_CASES[i].expected, i);
}
END_TEST

/* Processors give computed NaNs different signs, so a result must not show one. */
START_TEST(the_sign_of_a_nan_never_shows)
{
    static const double others[] = {0.0, -0.0, 1, -2, 1000, INF, -INF};
    struct complex128 (*function)(struct complex128) = FUNCTIONS[_i].unary;
    for (int i = 0; i < COUNT_OF(others); i++) {
        assert_same(function(complex_of(-NAN, others[i])), function(complex_of(NAN, others[i])), i);
        assert_same(function(complex_of(others[i], -NAN)), function(complex_of(others[i], NAN)), i);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("math_complex");
    TCase *cases = tcase_create("complex");
    tcase_set_timeout(cases, TIMEOUT_SECONDS);
    tcase_add_loop_test(cases, unary_functions_keep_their_bounds, 0, COUNT_OF(FUNCTIONS));
    tcase_add_test(cases, products_keep_their_bound);
    tcase_add_test(cases, quotients_keep_their_bound);
    tcase_add_test(cases, powers_keep_their_bound);
    tcase_add_test(cases, special_values_are_exact);
    tcase_add_loop_test(cases, the_sign_of_a_nan_never_shows, 0, COUNT_OF(FUNCTIONS));
    suite_add_tcase(suite, cases);
    return suite;
}
