/* Shapes, promotion and layouts. */
#include "suite.h"
#include "tensor/dtypes.h"
#include "tensor/layout.h"

START_TEST(sizes_are_checked)
{
    int64_t bytes;
    ck_assert(shape_bytes(&(struct shape){2, {3, 5}}, DTYPE_C64, &bytes));
    ck_assert_int_eq(bytes, 120);
    ck_assert(shape_bytes(&(struct shape){2, {0, 3000000000}}, DTYPE_F64, &bytes));
    ck_assert_int_eq(bytes, 0);
    ck_assert(!shape_bytes(&(struct shape){3, {0, INT64_MAX, 2}}, DTYPE_U8, &bytes));
    ck_assert(shape_bytes(&(struct shape){1, {INT64_MAX - 1}}, DTYPE_U8, &bytes));
    ck_assert(!shape_bytes(&(struct shape){1, {INT64_MAX}}, DTYPE_U8, &bytes));
    ck_assert(!shape_bytes(&(struct shape){1, {-1}}, DTYPE_U8, &bytes));
}
END_TEST

START_TEST(shapes_broadcast_from_the_right)
{
    struct shape both;
    ck_assert(shape_broadcast(&(struct shape){1, {0}}, &(struct shape){3, {2, 5, 1}}, &both));
    ck_assert_str_eq(shape_text(&both).text, "(2, 5, 0)");
    ck_assert(!shape_broadcast(&(struct shape){2, {2, 3}}, &(struct shape){1, {2}}, &both));
}
END_TEST

START_TEST(promotion_is_numpys)
{
    static const enum dtype cases[][3] = {
        {DTYPE_I8, DTYPE_U8, DTYPE_I16},    {DTYPE_I64, DTYPE_U64, DTYPE_F64},
        {DTYPE_U8, DTYPE_F16, DTYPE_F16},   {DTYPE_I16, DTYPE_BF16, DTYPE_F32},
        {DTYPE_F16, DTYPE_BF16, DTYPE_F32}, {DTYPE_I32, DTYPE_C64, DTYPE_C128},
        {DTYPE_BOOL, DTYPE_U16, DTYPE_U16}, {DTYPE_U32, DTYPE_F32, DTYPE_F64}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        ck_assert_int_eq(dtype_promote(cases[i][0], cases[i][1]), cases[i][2]);
        ck_assert_int_eq(dtype_promote(cases[i][1], cases[i][0]), cases[i][2]);
    }
}
END_TEST

static int64_t position(const struct layout *layout, int64_t number)
{
    int64_t at = layout->access.offset;
    for (int axis = layout->shape.rank; axis-- > 0; number /= layout->shape.extent[axis])
        at += number % layout->shape.extent[axis] * layout->access.stride[axis];
    return at;
}

static int64_t draw(uint64_t *state, int64_t end)
{
    *state = *state * 6364136223846793005 + 1442695040888963407;
    return (int64_t)(*state >> 33) % end;
}

/* Any positions from 0 up to `end`; false if the ones drawn pass it. */
static bool draw_layout(uint64_t *state, int64_t end, struct layout *layout)
{
    *layout = (struct layout){.access.offset = draw(state, end)};
    for (int64_t rank = 1 + draw(state, 3); layout->shape.rank < rank;)
        layout_insert_axis(layout, 0, 1 + draw(state, 6), draw(state, 13) - 4);
    for (int64_t i = 0; i < shape_count(&layout->shape); i++)
        if (position(layout, i) < 0 || position(layout, i) >= end)
            return false;
    return true;
}

START_TEST(a_composition_reaches_what_its_two_layouts_do)
{
    uint64_t state = 1;
    int composed = 0, refused = 0;
    for (int i = 0; i < 100000; i++) {
        struct layout inner, outer;
        struct split split;
        if (!draw_layout(&state, 500, &inner) ||
            !draw_layout(&state, shape_count(&inner.shape), &outer))
            continue;
        struct layout both = {.shape = outer.shape};
        if (!layout_compose(&outer.shape, &outer.access, &inner, &both.access, &split)) {
            refused++;
            continue;
        }
        composed++;
        for (int64_t j = 0; j < shape_count(&outer.shape); j++)
            if (position(&both, j) != position(&inner, position(&outer, j)))
                ck_abort_msg("draw %d differs at element %d", i, (int)j);
    }
    ck_assert_int_gt(composed, 1000);
    ck_assert_int_gt(refused, 1000);
}
END_TEST

START_TEST(a_flat_walk_over_a_transpose_asks_for_a_split)
{
    struct layout transposed = {{2, {5, 3}}, {0, {1, 5}}};
    struct access result;
    struct split split;
    ck_assert(!layout_compose(&(struct shape){1, {15}}, &(struct access){0, {1}}, &transposed,
                              &result, &split));
    ck_assert_int_eq(split.axis, 0);
    ck_assert_int_eq(split.length, 3);
}
END_TEST

Suite *test_suite(void)
{
    TCase *all = tcase_create("tensor");
    tcase_set_timeout(all, 60);
    tcase_add_test(all, sizes_are_checked);
    tcase_add_test(all, shapes_broadcast_from_the_right);
    tcase_add_test(all, promotion_is_numpys);
    tcase_add_test(all, a_composition_reaches_what_its_two_layouts_do);
    tcase_add_test(all, a_flat_walk_over_a_transpose_asks_for_a_split);
    Suite *suite = suite_create("tensor");
    suite_add_tcase(suite, all);
    return suite;
}
