/* Formulas against wider arithmetic and the C library. */
#include "scalar/formulas.h"
#include "suite.h"

START_TEST(eight_bit_arithmetic_flags_exactly_the_overflows)
{
    for (int a = INT8_MIN; a <= INT8_MAX; a++) {
        for (int b = INT8_MIN; b <= INT8_MAX; b++) {
            uint8_t flags[4] = {0};
            int8_t x = (int8_t)a, y = (int8_t)b;
            int want[] = {a + b, a - b, a * b, b ? (int)floor((double)a / b) : 0};
            int8_t got[] = {op_add_i8(x, y, &flags[0]), op_subtract_i8(x, y, &flags[1]),
                            op_multiply_i8(x, y, &flags[2]), op_floor_divide_i8(x, y, &flags[3])};
            for (int i = 0; i < 4; i++)
                if (got[i] != (int8_t)want[i] || (flags[i] == FLAG_OVERFLOW) != (got[i] != want[i]))
                    ck_abort_msg("operation %d of %d and %d", i, a, b);
        }
    }
}
END_TEST

START_TEST(the_quick_fmod_is_exact_wherever_it_is_used)
{
    uint64_t state = 7;
    int used = 0;
    for (int i = 0; i < 2000000; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        float a = f32_from_bits((uint32_t)(state >> 32)),
              b = f32_from_bits((uint32_t)(state >> 13));
        if (f32_division_is_hard(a, b))
            continue;
        used += fabsf(a) > fabsf(b);
        if (f32_to_bits(f32_quick_fmod(a, b)) != f32_to_bits(fmodf(a, b)))
            ck_abort_msg("fmod(%a, %a)", a, b);
    }
    ck_assert_int_gt(used, 100000);
}
END_TEST

START_TEST(narrowing_to_float16_rounds_once_and_ties_to_even)
{
    for (int half = 0; half < F16_INFINITY - 1; half++) {
        double low = f16_to_f32(half), tie = (low + f16_to_f32(half + 1)) / 2;
        if (f16_from_f64(low) != half || f16_from_f64(tie) != half + half % 2 ||
            f16_from_f64(nextafter(tie, 0)) != half ||
            f16_from_f64(nextafter(tie, 1e9)) != half + 1)
            ck_abort_msg("around %a", low);
    }
    ck_assert_float_eq(f16_to_f32(0x7bff), 65504);
    ck_assert_int_eq(f16_from_f64(65520), F16_INFINITY);
}
END_TEST

START_TEST(casts_to_integers_saturate_and_say_so)
{
    uint64_t flags = 0;
    ck_assert_int_eq(cast_i8_f64(-128.9, &flags), -128);
    ck_assert_int_eq(cast_u8_f64(-0.9, &flags), 0);
    ck_assert_int_eq(cast_i64_f64(-0x1p63, &flags), INT64_MIN);
    ck_assert_uint_eq(flags, 0);
    ck_assert_int_eq(cast_i64_f64(0x1p63, &flags), INT64_MAX);
    ck_assert_uint_eq(flags, FLAG_BAD_CAST);
    ck_assert_int_eq(cast_i32_f64(NAN, &flags), 0);
}
END_TEST

Suite *test_suite(void)
{
    TCase *all = tcase_create("scalar");
    tcase_set_timeout(all, 60);
    tcase_add_test(all, eight_bit_arithmetic_flags_exactly_the_overflows);
    tcase_add_test(all, the_quick_fmod_is_exact_wherever_it_is_used);
    tcase_add_test(all, narrowing_to_float16_rounds_once_and_ties_to_even);
    tcase_add_test(all, casts_to_integers_saturate_and_say_so);
    Suite *suite = suite_create("scalar");
    suite_add_tcase(suite, all);
    return suite;
}
