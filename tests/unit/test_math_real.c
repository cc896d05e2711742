/* The real maths functions against MPFR, which also follows C99 for the special cases. */
#include "math_checks.h"
#include "scalar/math/real.h"

enum { TRUTH_BITS = 100, SAMPLES = 3000 };

typedef int unary_truth(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
typedef int binary_truth(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

static int true_sigmoid(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_neg(result, x, mode);
    mpfr_exp(result, result, mode);
    mpfr_add_ui(result, result, 1, mode);
    return mpfr_ui_div(result, 1, result, mode);
}

static int true_silu(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    true_sigmoid(result, x, mode);
    return mpfr_mul(result, result, x, mode);
}

static int true_gelu(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_sqrt_ui(result, 2, mode);
    mpfr_div(result, x, result, mode);
    mpfr_neg(result, result, mode);
    mpfr_erfc(result, result, mode);
    mpfr_div_ui(result, result, 2, mode);
    return mpfr_mul(result, result, x, mode);
}

/* mpfr_rec_sqrt gives +inf for -0. */
static int true_rsqrt(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_sqrt(result, x, mode);
    return mpfr_ui_div(result, 1, result, mode);
}

static int true_deg2rad(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_const_pi(result, mode);
    mpfr_mul(result, result, x, mode);
    return mpfr_div_ui(result, result, 180, mode);
}

static int true_rad2deg(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_const_pi(result, mode);
    mpfr_div(result, x, result, mode);
    return mpfr_mul_ui(result, result, 180, mode);
}

static int true_logaddexp(mpfr_ptr result, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode)
{
    if (mpfr_inf_p(a) && mpfr_equal_p(a, b))
        return mpfr_set(result, a, mode);
    mpfr_srcptr larger = mpfr_greater_p(a, b) ? a : b, smaller = larger == a ? b : a;
    MPFR_DECL_INIT(excess, 2 * TRUTH_BITS); /* adding it cancels half of these */
    mpfr_sub(excess, smaller, larger, mode);
    mpfr_exp(excess, excess, mode);
    mpfr_log1p(excess, excess, mode);
    return mpfr_add(result, excess, larger, mode);
}

#define WHOLE_RANGE(name, type, suffix)                                        \
    static type whole_##name##_##suffix(type x)                                \
    {                                                                          \
        return math_angle_is_huge_##suffix(x) ? math_##name##_huge_##suffix(x) \
                                              : math_##name##_##suffix(x);     \
    }
WHOLE_RANGE(sin, float, f32)
WHOLE_RANGE(cos, float, f32)
WHOLE_RANGE(tan, float, f32)
WHOLE_RANGE(sin, double, f64)
WHOLE_RANGE(cos, double, f64)
WHOLE_RANGE(tan, double, f64)

static float whole_logaddexp_f32(float a, float b)
{
    float quick = math_logaddexp_f32(a, b);
    return math_logaddexp_cancels_f32(a, b, quick) ? math_logaddexp_cancelled_f32(a, b) : quick;
}

static double whole_logaddexp_f64(double a, double b)
{
    double quick = math_logaddexp_f64(a, b);
    return math_logaddexp_cancels_f64(a, b, quick) ? math_logaddexp_cancelled_f64(a, b) : quick;
}

/* What an error is measured against, where the terms of a function can cancel. */
enum yardstick { RESULT, RESULT_OR_ARGUMENTS };

/* The bounds are in ULP. They are a little above the worst errors known, so that a loss shows. */
static const struct function {
    const char *name;
    float (*f32)(float);
    double (*f64)(double);
    unary_truth *truth;
    double f32_bound, f64_bound;
    enum yardstick f64_yardstick;
} UNARY[] = {
    {"exp", math_exp_f32, math_exp_f64, mpfr_exp, 1.1, 0.9, RESULT},
    {"exp2", math_exp2_f32, math_exp2_f64, mpfr_exp2, 1.2, 0.9, RESULT},
    {"expm1", math_expm1_f32, math_expm1_f64, mpfr_expm1, 0.51, 1.1, RESULT},
    {"log", math_log_f32, math_log_f64, mpfr_log, 1, 0.6, RESULT},
    {"log2", math_log2_f32, math_log2_f64, mpfr_log2, 0.51, 0.6, RESULT},
    {"log10", math_log10_f32, math_log10_f64, mpfr_log10, 0.51, 0.6, RESULT},
    {"log1p", math_log1p_f32, math_log1p_f64, mpfr_log1p, 0.51, 0.6, RESULT},
    {"sin", whole_sin_f32, whole_sin_f64, mpfr_sin, 0.51, 0.9, RESULT},
    {"cos", whole_cos_f32, whole_cos_f64, mpfr_cos, 0.51, 0.9, RESULT},
    {"tan", whole_tan_f32, whole_tan_f64, mpfr_tan, 0.53, 1, RESULT},
    {"sinh", math_sinh_f32, math_sinh_f64, mpfr_sinh, 0.51, 0.9, RESULT},
    {"cosh", math_cosh_f32, math_cosh_f64, mpfr_cosh, 0.51, 0.8, RESULT},
    {"tanh", math_tanh_f32, math_tanh_f64, mpfr_tanh, 1.2, 0.9, RESULT},
    {"asin", math_asin_f32, math_asin_f64, mpfr_asin, 0.51, 0.7, RESULT},
    {"acos", math_acos_f32, math_acos_f64, mpfr_acos, 0.51, 0.7, RESULT},
    {"atan", math_atan_f32, math_atan_f64, mpfr_atan, 0.52, 0.6, RESULT},
    {"asinh", math_asinh_f32, math_asinh_f64, mpfr_asinh, 0.51, 0.6, RESULT},
    {"acosh", math_acosh_f32, math_acosh_f64, mpfr_acosh, 0.51, 0.6, RESULT},
    {"atanh", math_atanh_f32, math_atanh_f64, mpfr_atanh, 0.51, 0.6, RESULT},
    {"cbrt", math_cbrt_f32, math_cbrt_f64, mpfr_cbrt, 0.51, 0.52, RESULT},
    {"erf", math_erf_f32, math_erf_f64, mpfr_erf, 1.1, 1.2, RESULT},
    {"sigmoid", math_sigmoid_f32, math_sigmoid_f64, true_sigmoid, 1.8, 1.8, RESULT},
    {"rsqrt", math_rsqrt_f32, math_rsqrt_f64, true_rsqrt, 1.5, 1.5, RESULT},
    {"deg2rad", math_deg2rad_f32, math_deg2rad_f64, true_deg2rad, 0.51, 0.7, RESULT},
    {"rad2deg", math_rad2deg_f32, math_rad2deg_f64, true_rad2deg, 0.51, 0.9, RESULT},
    {"gelu", math_gelu_f32, math_gelu_f64, true_gelu, 0.54, 1.7, RESULT_OR_ARGUMENTS},
    {"silu", math_silu_f32, math_silu_f64, true_silu, 0.51, 1.8, RESULT},
};

static const struct binary_function {
    const char *name;
    float (*f32)(float, float);
    double (*f64)(double, double);
    binary_truth *truth;
    double f32_bound, f64_bound;
    enum yardstick yardstick;
} BINARY[] = {
    {"pow", math_pow_f32, math_pow_f64, mpfr_pow, 0.51, 0.95, RESULT},
    {"atan2", math_atan2_f32, math_atan2_f64, mpfr_atan2, 0.52, 0.8, RESULT},
    {"hypot", math_hypot_f32, math_hypot_f64, mpfr_hypot, 0.51, 0.8, RESULT},
    {"logaddexp", whole_logaddexp_f32, whole_logaddexp_f64, true_logaddexp, 0.7, 1.6, RESULT},
};

/* Special values, the ends of both types, and where a function changes its method or overflows.
 * Each is used with both signs. */
/* clang-format off */
static const double LANDMARKS[] = {
    0, INFINITY, NAN, 1, 2, 3, 4, 6, 10, 16, 64, 170, 1200, 0.25, 0.5, 0.71875, 0.875, 1.5,
    DBL_TRUE_MIN, DBL_MIN, DBL_MAX, FLT_TRUE_MIN, FLT_MIN, FLT_MAX,
    M_LN2 / 2, M_LN2 / 4, M_SQRT1_2, M_SQRT2, M_SQRT2 - 1, M_PI_4, M_PI_2, M_PI,
    87.3365, 88.7228, 89.416, 103.972, 126, 128, 150, 708.396, 709.783, 710.476, 745.133,
    1022, 1024, 1075, 0x1p-13, 0x1p-27, 0x1p-28, 0x1p-53, 0x1p-300, 0x1p300, 0x1p500, 0x1p32,
    0x1p23, 0x1p23 + 1, 0x1p24 - 1, 0x1p24 + 2, 0x1p25, 0x1p52 - 0.5, 0x1p52 + 1, 0x1p53 + 2,
    /* The doubles nearest to a multiple of pi / 2: below 2^23, and of all. */
    0x1.6c6cbc45dc8dep+5, 0x1.6ac5b262ca1ffp+849,
};
/* clang-format on */

enum { SIGNED_LANDMARKS = 2 * COUNT_OF(LANDMARKS) };

static double landmark(int index)
{
    return index % 2 ? -LANDMARKS[index / 2] : LANDMARKS[index / 2];
}

/* One function in one precision, and its worst case so far. */
struct trial {
    const struct precision *precision;
    uint64_t random;
    double worst, a, b;
};

static double narrowed(const struct trial *trial, double x)
{
    return trial->precision == &SINGLE ? (float)x : x;
}

static void record(struct trial *trial, double a, double b, double actual, mpfr_srcptr truth,
                   enum yardstick yardstick)
{
    MPFR_DECL_INIT(magnitude, TRUTH_BITS);
    mpfr_set_d(magnitude, yardstick == RESULT ? 0 : fmax(a, b), MPFR_RNDN);
    if (mpfr_cmpabs(truth, magnitude) > 0)
        mpfr_set(magnitude, truth, MPFR_RNDN);
    double error = error_in_ulp(actual, truth, magnitude, trial->precision);
    bool signs_differ = !signbit(actual) != !mpfr_signbit(truth);
    if (yardstick == RESULT && !isnan(actual) &&
        (signs_differ || (mpfr_zero_p(truth) && actual != 0)))
        error = INFINITY;
    if (error > trial->worst) {
        trial->worst = error;
        trial->a = a;
        trial->b = b;
    }
}

static void conclude(const struct trial *trial, const char *name, double f32_bound,
                     double f64_bound)
{
    if (prints_errors())
        printf("%s_%s: %.3f ULP at %a, %a\n", name, trial->precision->name, trial->worst, trial->a,
               trial->b);
    fflush(stdout);
    ck_assert_msg(trial->worst <= (trial->precision == &SINGLE ? f32_bound : f64_bound),
                  "%s_%s errs by %.3f ULP at %a, %a", name, trial->precision->name, trial->worst,
                  trial->a, trial->b);
}

static void try_unary(struct trial *trial, const struct function *function, double wide)
{
    double x = narrowed(trial, wide);
    MPFR_DECL_INIT(argument, DBL_MANT_DIG);
    MPFR_DECL_INIT(truth, TRUTH_BITS);
    mpfr_set_d(argument, x, MPFR_RNDN);
    function->truth(truth, argument, MPFR_RNDN);
    if (trial->precision == &SINGLE)
        record(trial, x, x, function->f32((float)x), truth, RESULT);
    else
        record(trial, x, x, function->f64(x), truth, function->f64_yardstick);
}

static void try_binary(struct trial *trial, const struct binary_function *function, double wide_a,
                       double wide_b)
{
    double a = narrowed(trial, wide_a), b = narrowed(trial, wide_b);
    MPFR_DECL_INIT(first, DBL_MANT_DIG);
    MPFR_DECL_INIT(second, DBL_MANT_DIG);
    MPFR_DECL_INIT(truth, TRUTH_BITS);
    mpfr_set_d(first, a, MPFR_RNDN);
    mpfr_set_d(second, b, MPFR_RNDN);
    function->truth(truth, first, second, MPFR_RNDN);
    double actual =
        trial->precision == &SINGLE ? function->f32((float)a, (float)b) : function->f64(a, b);
    record(trial, a, b, actual, truth, function->yardstick);
}

START_TEST(unary_functions_keep_their_bounds)
{
    const struct function *function = &UNARY[_i / 2];
    struct trial trial = {.precision = _i % 2 ? &DOUBLE : &SINGLE, .random = _i};
    uint64_t *random = &trial.random;
    for (int i = 0; i < SIGNED_LANDMARKS; i++)
        try_unary(&trial, function, landmark(i));
    for (int i = 0, count = sample_count(SAMPLES); i < count; i++) {
        try_unary(&trial, function, random_anywhere(random, trial.precision));
        try_unary(&trial, function, random_binade(random, -30, 26));
        try_unary(&trial, function, random_binade(random, -3, 2));
        try_unary(&trial, function,
                  random_near(random, landmark(i % SIGNED_LANDMARKS), trial.precision));
        try_unary(&trial, function, M_PI_2 * round(random_binade(random, 0, 26)));
    }
    conclude(&trial, function->name, function->f32_bound, function->f64_bound);
}
END_TEST

/* A base, with an exponent that puts the power anywhere in the type's range. */
static void try_power_in_range(struct trial *trial, const struct binary_function *function,
                               double base)
{
    double reach = trial->precision->highest_exponent + trial->precision->digits;
    double exponent =
        random_between(&trial->random, -reach, reach) / log2(fabs(narrowed(trial, base)));
    try_binary(trial, function, base, base < 0 ? round(exponent) : exponent);
}

/* The logarithms of two shares whose sum has any count of leading bits in common with 1. */
static void try_shares(struct trial *trial, const struct binary_function *function, int lowest)
{
    double a = narrowed(trial, -fabs(random_binade(&trial->random, lowest, -1)));
    try_binary(trial, function, a, random_near(&trial->random, log(-expm1(a)), trial->precision));
}

START_TEST(binary_functions_keep_their_bounds)
{
    const struct binary_function *function = &BINARY[_i / 2];
    struct trial trial = {.precision = _i % 2 ? &DOUBLE : &SINGLE, .random = _i};
    uint64_t *random = &trial.random;
    for (int i = 0; i < SIGNED_LANDMARKS * SIGNED_LANDMARKS; i++)
        try_binary(&trial, function, landmark(i / SIGNED_LANDMARKS),
                   landmark(i % SIGNED_LANDMARKS));
    for (int i = 0, count = sample_count(SAMPLES); i < count; i++) {
        double anywhere = random_anywhere(random, trial.precision);
        double usual = random_binade(random, -4, 4);
        try_binary(&trial, function, anywhere, random_anywhere(random, trial.precision));
        try_binary(&trial, function, anywhere, anywhere * random_binade(random, -4, 4));
        try_binary(&trial, function, usual, random_binade(random, -4, 4));
        try_binary(&trial, function, usual, random_anywhere(random, trial.precision));
        try_shares(&trial, function, i % 2 ? -30 : trial.precision->lowest_exponent);
        try_power_in_range(&trial, function, anywhere);
        try_power_in_range(&trial, function, random_between(random, 0.5, 2));
        try_power_in_range(&trial, function,
                           random_near(random, copysign(1, usual), trial.precision));
    }
    conclude(&trial, function->name, function->f32_bound, function->f64_bound);
}
END_TEST

START_TEST(representable_powers_and_roots_are_exact)
{
    for (int whole = 2; whole <= 250; whole++) {
        double base = whole, power = 1;
        for (int n = 0; power < 0x1p53; n++) {
            ck_assert(math_pow_f64(base, n) == power);
            ck_assert(power > 0x1p24 || math_pow_f32((float)base, (float)n) == power);
            power *= base;
        }
        ck_assert(math_pow_f64(base * base, 0.5) == base);
        ck_assert(math_pow_f32((float)(base * base), 0.5f) == base);
        ck_assert(math_cbrt_f64(-base * base * base) == -base);
        ck_assert(math_cbrt_f32((float)(base * base * base)) == base);
        ck_assert(math_hypot_f64(3 * base, 4 * base) == 5 * base);
        ck_assert(math_hypot_f32((float)(3 * base), (float)(4 * base)) == 5 * base);
    }
    uint64_t random = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double x = random_anywhere(&random, &DOUBLE);
        float narrow = (float)random_anywhere(&random, &SINGLE);
        ck_assert(math_pow_f64(x, 1) == x && math_pow_f32(narrow, 1) == narrow);
    }
}
END_TEST

START_TEST(powers_of_two_and_ten_are_exact)
{
    for (int n = DBL_MIN_EXP - DBL_MANT_DIG; n < DBL_MAX_EXP; n++) {
        double power = ldexp(1, n);
        ck_assert(math_exp2_f64(n) == power && math_pow_f64(2, n) == power);
        ck_assert(math_log2_f64(power) == n);
        if (power >= FLT_TRUE_MIN && power <= FLT_MAX) {
            ck_assert(math_exp2_f32((float)n) == power && math_pow_f32(2, (float)n) == power);
            ck_assert(math_log2_f32((float)power) == (float)n);
        }
    }
    double power = 1;
    for (int n = 0; n <= 22; n++) {
        ck_assert(math_log10_f64(power) == n && math_pow_f64(10, n) == power);
        ck_assert(math_log10_f32((float)power) == (float)n);
        power *= 10;
    }
}
END_TEST

START_TEST(familiar_values_are_correctly_rounded)
{
    ck_assert(math_exp_f64(1) == M_E && math_exp_f32(1) == (float)M_E);
    ck_assert(math_log_f64(M_E) == 1 && math_log_f64(2) == M_LN2 && math_log_f64(10) == M_LN10);
    ck_assert(math_log_f32(2) == (float)M_LN2 && math_log_f32(10) == (float)M_LN10);
    ck_assert(math_rad2deg_f64(M_PI) == 180 && math_rad2deg_f32((float)M_PI) == 180);
    ck_assert(math_deg2rad_f64(180) == M_PI && math_deg2rad_f32(180) == (float)M_PI);
    ck_assert(math_sin_f64(M_PI_2) == 1 && math_sin_f32((float)M_PI_2) == 1);
    ck_assert(math_cos_f64(M_PI) == -1 && math_cos_f32((float)M_PI) == -1);
    ck_assert(math_acos_f64(-1) == M_PI && math_acos_f32(-1) == (float)M_PI);
    ck_assert(math_asin_f64(1) == M_PI_2 && math_asin_f32(1) == (float)M_PI_2);
    ck_assert(math_atan_f64(1) == M_PI_4 && math_atan_f32(1) == (float)M_PI_4);
    ck_assert(math_atan2_f64(0, -1) == M_PI && math_atan2_f32(0, -1) == (float)M_PI);
    ck_assert(math_pow_f64(2, 0.5) == M_SQRT2 && math_hypot_f64(1, 1) == M_SQRT2);
    ck_assert(math_logaddexp_f64(0, 0) == M_LN2 && math_logaddexp_f32(0, 0) == (float)M_LN2);
}
END_TEST

/* C99 fixes these exactly, where a bound in ULP would let a neighbour pass. */
START_TEST(values_at_zero_and_infinity_are_exact)
{
    static const double ends[] = {0.0, -0.0, INFINITY, -INFINITY};
    MPFR_DECL_INIT(argument, DBL_MANT_DIG);
    MPFR_DECL_INIT(truth, TRUTH_BITS);
    for (int i = 0; i < COUNT_OF(ends); i++) {
        mpfr_set_d(argument, ends[i], MPFR_RNDN);
        UNARY[_i].truth(truth, argument, MPFR_RNDN);
        ck_assert_msg(same_value(UNARY[_i].f64(ends[i]), mpfr_get_d(truth, MPFR_RNDN)) &&
                          same_value(UNARY[_i].f32((float)ends[i]), mpfr_get_flt(truth, MPFR_RNDN)),
                      "%s(%g)", UNARY[_i].name, ends[i]);
    }
}
END_TEST

/* A kernel runs the vector path on every element before it fixes the huge ones. A sanitizer build
 * checks that this is defined. */
START_TEST(vector_paths_accept_huge_angles)
{
    uint64_t random = 0;
    volatile double sink;
    for (int i = 0; i < SAMPLES; i++) {
        double x = i < SIGNED_LANDMARKS ? landmark(i) : random_anywhere(&random, &DOUBLE);
        float narrow = (float)(i < SIGNED_LANDMARKS ? x : random_anywhere(&random, &SINGLE));
        sink = math_sin_f64(x) + math_cos_f64(x) + math_tan_f64(x) + math_sin_f32(narrow) +
               math_cos_f32(narrow) + math_tan_f32(narrow);
    }
    (void)sink;
    ck_assert(!math_angle_is_huge_f32(1e7f) && !math_angle_is_huge_f64(1e6));
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("math_real");
    TCase *cases = tcase_create("real");
    tcase_set_timeout(cases, TIMEOUT_SECONDS);
    tcase_add_loop_test(cases, unary_functions_keep_their_bounds, 0, 2 * COUNT_OF(UNARY));
    tcase_add_loop_test(cases, binary_functions_keep_their_bounds, 0, 2 * COUNT_OF(BINARY));
    tcase_add_loop_test(cases, values_at_zero_and_infinity_are_exact, 0, COUNT_OF(UNARY));
    tcase_add_test(cases, representable_powers_and_roots_are_exact);
    tcase_add_test(cases, powers_of_two_and_ten_are_exact);
    tcase_add_test(cases, familiar_values_are_correctly_rounded);
    tcase_add_test(cases, vector_paths_accept_huge_angles);
    suite_add_tcase(suite, cases);
    return suite;
}
