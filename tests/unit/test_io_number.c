/* Numbers from and to text. Expected values are from Python, NumPy and glibc. */
#include "io/number/decimal.h"
#include "io/number/numeral.h"
#include "io_harness.h"

enum { TEXT_SIZE = 512, RANDOM_CASES = 200000 };

static bool parse(const char *text, enum dtype dtype, uint64_t *bits)
{
    char padded[TEXT_SIZE] = {0};
    struct decimal number;
    strncpy(padded, text, sizeof padded - 1);
    *bits = 0;
    const char *end = decimal_scan(padded, &number);
    return end && *end == '\0' && decimal_store(&number, dtype, bits);
}

static const struct {
    const char *text;
    enum dtype dtype;
    uint64_t bits;
} exact[] = {
    {"0.1", DTYPE_F64, 0x3fb999999999999a},
    {"-0", DTYPE_F64, 0x8000000000000000},
    {"9007199254740993", DTYPE_F64, 0x4340000000000000},
    {"9007199254740993.0000000000000000001", DTYPE_F64, 0x4340000000000001},
    {"4503599627370497.5", DTYPE_F64, 0x4330000000000002},
    {"2.4703282292062327e-324", DTYPE_F64, 0},
    {"2.4703282292062328e-324", DTYPE_F64, 1},
    {"0e999999999999999999999999", DTYPE_F64, 0},
    /* Each of these is a tie as a double, but only the middle one of its three is a true tie. */
    {"1.00000005960464477539062499999", DTYPE_F32, 0x3f800000},
    {"1.000000059604644775390625", DTYPE_F32, 0x3f800000},
    {"1.00000005960464477539062500001", DTYPE_F32, 0x3f800001},
    {"2050.99999999999999999999", DTYPE_F16, 0x6801},
    {"2051", DTYPE_F16, 0x6802},
    {"2049.00000000000000000001", DTYPE_F16, 0x6801},
    {"-258.99999999999999999999", DTYPE_BF16, 0xc381},
    {"-259", DTYPE_BF16, 0xc382},
    {"-257.00000000000000000001", DTYPE_BF16, 0xc381},
    {"65519.9999999999999999999", DTYPE_F16, 0x7bff},
    {"2.98023223876953125e-8", DTYPE_F16, 0},
    {"0.0000000298023223876953125000001", DTYPE_F16, 1},
    {"1.5", DTYPE_C64, 0x3fc00000},
    {"-128", DTYPE_I8, 0x80},
    {"2.55e2", DTYPE_U8, 255},
    {"-0.0", DTYPE_U8, 0},
    {"9007199254740993.000", DTYPE_I64, 9007199254740993},
    {"-9223372036854775808", DTYPE_I64, 0x8000000000000000},
    {"18446744073709551615", DTYPE_U64, UINT64_MAX},
    {"1", DTYPE_BOOL, 1},
};

START_TEST(reads_exactly)
{
    uint64_t bits;
    ck_assert(parse(exact[_i].text, exact[_i].dtype, &bits));
    ck_assert_uint_eq(bits, exact[_i].bits);
}
END_TEST

static const struct {
    const char *text;
    enum dtype dtype;
} refused[] = {
    {"128", DTYPE_I8},
    {"-129", DTYPE_I8},
    {"-1", DTYPE_U32},
    {"1.5", DTYPE_I32},
    {"1e-1", DTYPE_I32},
    {"1e20", DTYPE_U64},
    {"2", DTYPE_BOOL},
    {"65520", DTYPE_F16},
    {"-1e999999999999999999999999", DTYPE_F64},
    {"1.", DTYPE_F64},
    {".5", DTYPE_F64},
    {"+1", DTYPE_F64},
    {"01", DTYPE_F64},
    {"1e", DTYPE_F64},
    {"-", DTYPE_F64},
    {"1e99999999999999999999", DTYPE_I64},
    {"18446744073709551616", DTYPE_U64},
    {"9223372036854775808", DTYPE_I64},
    {"1.00000000000000000000001", DTYPE_I64},
};

START_TEST(refuses)
{
    uint64_t bits;
    ck_assert(!parse(refused[_i].text, refused[_i].dtype, &bits));
}
END_TEST

static uint64_t next_random(uint64_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 7;
    return *state ^= *state << 17;
}

/* Texts close to halfway between two doubles are the ones that a fast path gets wrong. */
START_TEST(agrees_with_strtod_and_strtof)
{
    uint64_t state = 1, bits;
    for (int i = 0; i < RANDOM_CASES; i++) {
        double low =
            ldexp((double)(next_random(&state) >> 11), (int)(next_random(&state) % 120) - 100);
        long double tie = i % 2 ? ((long double)low + nextafter(low, INFINITY)) / 2
                                : ((long double)(float)low + nextafterf((float)low, INFINITY)) / 2;
        char text[TEXT_SIZE];
        snprintf(text, sizeof text, i % 3 ? "%.*Le" : "%.*Lf", (int)(next_random(&state) % 24),
                 tie);
        if (!parse(text, DTYPE_F64, &bits) || bits != f64_to_bits(strtod(text, NULL)) ||
            !parse(text, DTYPE_F32, &bits) || bits != f32_to_bits(strtof(text, NULL)))
            ck_abort_msg("%s is misread", text);
    }
}
END_TEST

static const struct {
    enum dtype dtype;
    uint64_t bits;
    const char *text;
} numerals[] = {
    {DTYPE_F64, 0x3ff0000000000000, "1.0"},
    {DTYPE_F64, 0x3fd3333333333334, "0.30000000000000004"},
    {DTYPE_F64, 0x3f1a36e2eb1c432d, "0.0001"},
    {DTYPE_F64, 0x3ee4f8b588e368f1, "1e-05"},
    {DTYPE_F64, 0x430c6bf526340000, "1000000000000000.0"},
    {DTYPE_F64, 0x4341c37937e08000, "1e+16"},
    {DTYPE_F64, 0xffefffffffffffff, "-1.7976931348623157e+308"},
    {DTYPE_F64, 1, "5e-324"},
    {DTYPE_F64, 0x8000000000000000, "-0.0"},
    {DTYPE_F64, 0xfff8000000000000, "NaN"},
    {DTYPE_F32, 0x3eaaaaab, "0.33333334"},
    {DTYPE_F32, 0x4b8001f4, "16778216.0"},
    {DTYPE_F32, 0xff800000, "-Infinity"},
    {DTYPE_F16, 0x7bff, "65500.0"},
    {DTYPE_BF16, 0x4049, "3.14"},
    {DTYPE_BOOL, 1, "true"},
    {DTYPE_I8, 0x80, "-128"},
    {DTYPE_I16, 0xffff, "-1"},
    {DTYPE_I32, 0, "0"},
    {DTYPE_I64, 0x8000000000000000, "-9223372036854775808"},
    {DTYPE_U8, 100, "100"},
    {DTYPE_U16, 0xffff, "65535"},
    {DTYPE_U32, 10, "10"},
    {DTYPE_U64, UINT64_MAX, "18446744073709551615"},
};

START_TEST(writes_as_python)
{
    char text[NUMERAL_ROOM];
    *numeral_write(text, numerals[_i].dtype, &numerals[_i].bits) = '\0';
    ck_assert_str_eq(text, numerals[_i].text);
}
END_TEST

/* FNV-1a hashes of the texts of all 65,536 values in order: for float16 from NumPy's
 * format_float_scientific, for bfloat16 from a search with Python's fractions, both through repr.
 */
static const struct {
    enum dtype dtype;
    uint64_t hash;
} halves[] = {{DTYPE_F16, 0xacedd7b8c0f7810e}, {DTYPE_BF16, 0x9f509bd38dfa6062}};

START_TEST(every_half_is_shortest_and_reads_back)
{
    uint64_t hash = 0xcbf29ce484222325, read;
    for (uint32_t each = 0; each <= UINT16_MAX; each++) {
        uint16_t bits = (uint16_t)each;
        char text[NUMERAL_ROOM];
        *numeral_write(text, halves[_i].dtype, &bits) = '\0';
        for (const char *at = text; *at; at++)
            hash = (hash ^ (unsigned char)*at) * 0x100000001b3;
        if (!strpbrk(text, "NI") && (!parse(text, halves[_i].dtype, &read) || read != bits))
            ck_abort_msg("%s does not read back", text);
    }
    ck_assert_uint_eq(hash, halves[_i].hash);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("io/number");
    TCase *tests = add_case(suite, "number");
    tcase_add_loop_test(tests, reads_exactly, 0, COUNT_OF(exact));
    tcase_add_loop_test(tests, refuses, 0, COUNT_OF(refused));
    tcase_add_test(tests, agrees_with_strtod_and_strtof);
    tcase_add_loop_test(tests, writes_as_python, 0, COUNT_OF(numerals));
    tcase_add_loop_test(tests, every_half_is_shortest_and_reads_back, 0, COUNT_OF(halves));
    return suite;
}
