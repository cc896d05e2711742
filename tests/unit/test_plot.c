/* The ticks and the glyphs of plots. */
#include <float.h>

#include "base/sizes.h"
#include "show/plot/axis.h"
#include "show/plot/font.h"
#include "suite.h"

static const struct {
    struct plot_range range;
    bool whole;
    struct axis_room room;
    const char *labels;
} axes[] = {
    {{0, 1}, false, {100, 20, 0}, "0 0.2 0.4 0.6 0.8 1"},
    {{0, 1}, true, {100, 20, 0}, "0 1"},
    {{-0.31, 0.31}, false, {70, 10, 0}, "-0.3 -0.2 -0.1 0 0.1 0.2 0.3"},
    {{0, 999999}, true, {70, 4, 1}, "0 200000 400000 600000 800000"},
    {{0, 1e9}, true, {20, 10, 0}, "0 5e+08 1e+09"},
    {{1000000.1, 1000000.3}, false, {30, 10, 0}, "1000000.1 1000000.2 1000000.3"},
    {{-DBL_MAX, DBL_MAX}, false, {40, 10, 0}, "-1e+308 0 1e+308"},
    {{0, DBL_TRUE_MIN}, false, {40, 10, 0}, "0 5e-324"},
    {{1, 1 + DBL_EPSILON}, false, {40, 10, 0}, "1 1.0000000000000002"},
    {{0.123456789, 0.123456789}, false, {40, 10, 0}, "0.123457"},
    {{INFINITY, -INFINITY}, false, {40, 10, 0}, ""},
};

START_TEST(ticks_are_round_and_fit)
{
    struct axis axis;
    char labels[TICKS_MAX * sizeof(struct label)] = "", *end = labels;
    axis_mark(&axis, axes[_i].range, axes[_i].whole, axes[_i].room);
    for (int i = 0; i < axis.count; i++)
        end = stpcpy(stpcpy(end, i > 0 ? " " : ""), axis.ticks[i].label.text);
    ck_assert_str_eq(labels, axes[_i].labels);
}
END_TEST

static uint64_t dots_of(char character)
{
    uint64_t dots = 0;
    for (int y = 0; y < FONT_HEIGHT; y++)
        for (int x = 0; x < FONT_ADVANCE; x++)
            dots = dots << 1 | font_has_dot(character, x, y);
    return dots;
}

START_TEST(glyphs_differ_and_do_not_touch)
{
    static const char characters[] = " 0123456789+-.,():Nabcdefghijklmnopqrstuvwxyz";
    for (const char *a = characters; *a; a++) {
        for (const char *b = characters; b < a; b++)
            ck_assert_msg(dots_of(*a) != dots_of(*b), "%c and %c", *a, *b);
        for (int y = 0; y < FONT_HEIGHT; y++)
            ck_assert(!font_has_dot(*a, FONT_ADVANCE - 1, y));
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("plot");
    TCase *tests = tcase_create("plot");
    tcase_add_loop_test(tests, ticks_are_round_and_fit, 0, COUNT_OF(axes));
    tcase_add_test(tests, glyphs_differ_and_do_not_touch);
    suite_add_tcase(suite, tests);
    return suite;
}
