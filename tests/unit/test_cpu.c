/* The CPU's copy, fold and float16 kernels, for each instruction set that this processor has. */
#include "base/sizes.h"
#include "cpu/cpu.h"
#include "cpu/pack.h"
#include "scalar/half.h"
#include "suite.h"

enum { GUARD = 0xa5, SIDE = 150 };

static struct kernels kernels_for(int isa)
{
    struct cpu_executor cpu;
    cpu_executor_init(&cpu, (enum isa)isa);
    return cpu.kernels;
}

static void scramble(unsigned char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)(i * 2654435761U >> 13);
}

static int64_t offset_in(const struct box *box, const struct operand *operand, int64_t number)
{
    int64_t offset = 0;
    for (int axis = box->rank; axis-- > 0; number /= box->extent[axis])
        offset += number % box->extent[axis] * operand->stride[axis];
    return offset;
}

/* Packs both ways, and back if no two elements share a place. */
static void check_packing(const struct copy_kernels *copies, enum dtype dtype, struct box box,
                          struct operand operand, bool scatters)
{
    enum { ROOM = SIDE * SIDE * DTYPE_MAX_SIZE + 64 };
    static _Alignas(64) unsigned char loose[4 * ROOM], back[4 * ROOM], whole[ROOM], planes[2][ROOM];
    if (!loose[1])
        scramble(loose, sizeof loose);
    int64_t size = (int64_t)dtype_size(dtype), part = (int64_t)dtype_size(dtype_real(dtype));
    int64_t count = box_count(&box, false);
    whole[count * size] = planes[0][count * part] = planes[1][count * part] = GUARD;
    struct packing packing;
    packing_init(&packing, &box, false, false, &operand);
    packing_gather_whole(copies, &packing, dtype, whole, loose + ROOM);
    packing_gather(copies, &packing, dtype, (struct planes){planes[0], planes[1]}, loose + ROOM);
    if (scatters)
        packing_scatter(copies, &packing, dtype, back + ROOM,
                        (struct planes){planes[0], planes[1]});
    for (int64_t i = 0; i < count; i++) {
        int64_t at = ROOM + offset_in(&box, &operand, i) * size;
        if (memcmp(whole + i * size, loose + at, (size_t)size) != 0 ||
            memcmp(planes[0] + i * part, loose + at, (size_t)part) != 0 ||
            memcmp(planes[1] + i * part, loose + at + part, (size_t)(size - part)) != 0 ||
            (scatters && memcmp(back + at, loose + at, (size_t)size) != 0))
            ck_abort_msg("element %d of %d by %d", (int)i, (int)box.extent[0], (int)box.extent[1]);
        memset(back + at, 0, (size_t)size);
    }
    if (whole[count * size] != GUARD || planes[0][count * part] != GUARD ||
        planes[1][count * part] != GUARD ||
        memcmp(back + ROOM / 2, back + ROOM / 2 + 1, (size_t)(ROOM / 2 + 3 * count * size)) != 0)
        ck_abort_msg("a write beside %d by %d", (int)box.extent[0], (int)box.extent[1]);
}

static const enum dtype packed_dtypes[] = {DTYPE_U8,  DTYPE_F16, DTYPE_F32,
                                           DTYPE_F64, DTYPE_C64, DTYPE_C128};

START_TEST(packing_follows_any_strides)
{
    static const int64_t extents[] = {1, 2, 3, 4, 5, 7, 9, 16, 19, 37, 64, SIDE};
    const size_t count = COUNT_OF(extents);
    for (size_t i = 0; i < count * count * COUNT_OF(packed_dtypes); i++) {
        int64_t rows = extents[i % count], columns = extents[i / count % count];
        int64_t strides[][2] = {{1, 0},        {0, 1},           {1, rows},       {1, rows + 1},
                                {columns, -1}, {2 * columns, 2}, {columns + 1, 1}};
        for (size_t j = 0; j < COUNT_OF(strides); j++)
            check_packing(kernels_for(_i).copies, packed_dtypes[i / count / count],
                          (struct box){2, {rows, columns}, 0},
                          (struct operand){.stride = {strides[j][0], strides[j][1]}}, j > 1);
    }
}
END_TEST

START_TEST(packing_follows_every_order_of_four_axes)
{
    static const int64_t extents[] = {61, 3, 5, 2}, strides[] = {30, 10, 2, 1};
    for (size_t i = 0; i < 256 * COUNT_OF(packed_dtypes); i++) {
        struct box box = {.rank = 4};
        struct operand operand = {0};
        unsigned taken = 0;
        for (int axis = 0; axis < box.rank; axis++) {
            size_t from = i >> 2 * axis & 3;
            box.extent[axis] = extents[from];
            operand.stride[axis] = strides[from];
            taken |= 1U << from;
        }
        if (taken == 15)
            check_packing(kernels_for(_i).copies, packed_dtypes[i / 256], box, operand, true);
    }
}
END_TEST

enum { LONGEST = 3 * 4096 + 77, WIDTH = 3 };

static double pairwise_sum(const double *values, size_t count)
{
    size_t half = 1;
    while (2 * half < count)
        half *= 2;
    return count == 1 ? *values
                      : pairwise_sum(values, half) + pairwise_sum(values + half, count - half);
}

START_TEST(rows_and_columns_fold_as_the_adjacent_pair_tree)
{
    static double rows[WIDTH * LONGEST], columns[WIDTH * LONGEST];
    for (size_t i = 0; i < WIDTH * LONGEST; i++)
        columns[i % LONGEST * WIDTH + i / LONGEST] = rows[i] = 1e3 * sin((double)i);
    const struct fold_kernels *sum = &kernels_for(_i).folds->of[REDUCE_SUM][DTYPE_F64];
    for (size_t length = 1; length <= LONGEST; length += length < 300 ? 1 : 211) {
        uint64_t by_rows[WIDTH], by_columns[WIDTH];
        sum->loops.rows(by_rows, (struct planes){rows, NULL}, WIDTH, length, LONGEST);
        sum->loops.columns(by_columns, (struct planes){columns, NULL}, WIDTH, length);
        for (size_t i = 0; i < WIDTH; i++) {
            ck_assert_uint_eq(by_rows[i], f64_to_bits(pairwise_sum(rows + i * LONGEST, length)));
            ck_assert_uint_eq(by_columns[i], by_rows[i]);
        }
    }
}
END_TEST

enum { NEAR_ONE, FAR_APART, JUST_BELOW_ONE, NEGATIVE_ZEROS, WITH_SPECIALS, FLOAT_KINDS };

/* Most products of these stay in range, where every bit of them shows. */
static double awkward_float(int kind, enum dtype dtype, size_t i)
{
    static const double specials[] = {INFINITY, 0.0, NAN};
    int far = dtype == DTYPE_F32 ? 70 : 530;
    double near_one = 1 + sin((double)i) / 64;
    switch (kind) {
    case FAR_APART:
        return ldexp(near_one, i % 3 == 2 ? -2 * far : far); /* the third is subnormal */
    case JUST_BELOW_ONE:
        return dtype == DTYPE_F32 ? 0x1.fffffep-1 : 0x1.fffffffffffffp-1;
    case NEGATIVE_ZEROS:
        return -0.0;
    case WITH_SPECIALS:
        return i % 200 == 199 ? specials[i / 200 % COUNT_OF(specials)] : -near_one;
    default:
        return near_one;
    }
}

static void check_row_against_column(const struct fold_kernels *fold, struct planes elements)
{
    for (size_t length = 1; length <= LONGEST; length += length < 650 ? 1 : 211) {
        uint64_t states[STATE_WORDS_MAX];
        double of_row, of_column;
        fold->loops.rows(states, elements, 1, length, length);
        fold->finish((struct planes){&of_row, NULL}, states, 1);
        fold->loops.columns(states, elements, 1, length);
        fold->finish((struct planes){&of_column, NULL}, states, 1);
        ck_assert_uint_eq(f64_to_bits(of_row), f64_to_bits(of_column));
    }
}

START_TEST(float_sums_and_products_of_a_row_are_those_of_a_column)
{
    static float narrow[LONGEST];
    static double wide[LONGEST];
    const struct fold_table *folds = kernels_for(_i).folds;
    for (int kind = 0; kind < FLOAT_KINDS; kind++) {
        for (size_t i = 0; i < LONGEST; i++) {
            narrow[i] = (float)awkward_float(kind, DTYPE_F32, i);
            wide[i] = awkward_float(kind, DTYPE_F64, i);
        }
        for (int reducer = REDUCE_SUM; reducer <= REDUCE_PROD; reducer++) {
            check_row_against_column(&folds->of[reducer][DTYPE_F32], (struct planes){narrow, NULL});
            check_row_against_column(&folds->of[reducer][DTYPE_F64], (struct planes){wide, NULL});
        }
    }
}
END_TEST

/* Compares the quick loops with the tree, which gets a wider dtype if it does not take this one. */
static void check_quick_fold(const struct kernels *kernels, enum reducer reducer, enum dtype dtype,
                             struct planes elements, size_t count, size_t length)
{
    static uint64_t widened[1 << 18], expected[STATE_WORDS_MAX << 11], got[STATE_WORDS_MAX << 11];
    const struct fold_loops *quick = &kernels->quick_folds->of[reducer][dtype];
    struct planes taken = elements;
    if (reduction_signature(reducer, dtype)->words == 0) {
        enum dtype wider = dtype_is_half(dtype) ? DTYPE_F32 : DTYPE_I64;
        taken.re = widened;
        kernels->maps->casts[wider][dtype](taken, &elements, count * length);
        dtype = wider;
    }
    const struct fold_loops *tree = &kernels->folds->of[reducer][dtype].loops;
    size_t size = (size_t)reduction_signature(reducer, dtype)->words * count * sizeof *got;
    tree->rows(expected, taken, count, length, length);
    quick->rows(got, elements, count, length, length);
    ck_assert_mem_eq(got, expected, size);
    tree->columns(expected, taken, count, length);
    quick->columns(got, elements, count, length);
    ck_assert_mem_eq(got, expected, size);
}

START_TEST(quick_folds_give_the_states_of_the_tree)
{
    static const size_t shapes[][2] = {{1, 1}, {5, 3}, {1100, 9}, {3, 1024}, {2, 3001}, {2, 70001}};
    /* Any bits, with NaNs; the largest integers; zeros of both signs; rare ones. */
    static const unsigned char masks[][2] = {{0xff, 0}, {0x80, 0x7f}, {0, 0xff}, {0x80, 0}, {1, 0}};
    static _Alignas(64) unsigned char noise[8 << 18], bytes[8 << 18];
    struct kernels kernels = kernels_for(_i);
    scramble(noise, sizeof noise);
    for (size_t i = 0; i < DTYPE_COUNT * COUNT_OF(masks); i++) {
        enum dtype dtype = (enum dtype)(i % DTYPE_COUNT);
        const unsigned char *mask = masks[i / DTYPE_COUNT];
        for (size_t j = 0; j < sizeof bytes; j++) {
            bool top = (j + 1) % dtype_size(dtype) == 0 && (mask[0] != 1 || j % 1999 > 1990);
            bytes[j] = ((noise[j] & (top || mask[0] == 0xff ? mask[0] : 0)) | mask[1]) &
                       (dtype == DTYPE_BOOL ? 1 : 0xff);
        }
        for (size_t j = 0; j < REDUCER_COUNT * COUNT_OF(shapes); j++)
            if (kernels.quick_folds->of[j % REDUCER_COUNT][dtype].rows)
                check_quick_fold(&kernels, (enum reducer)(j % REDUCER_COUNT), dtype,
                                 (struct planes){bytes, NULL}, shapes[j / REDUCER_COUNT][0],
                                 shapes[j / REDUCER_COUNT][1]);
    }
}
END_TEST

START_TEST(float16_casts_agree_with_the_formulas)
{
    enum { HALVES = 1 << 16 };
    static uint16_t halves[HALVES];
    static float floats[HALVES];
    const struct map_kernels *maps = kernels_for(_i).maps;
    for (size_t i = 0; i < HALVES; i++)
        halves[i] = (uint16_t)i;
    maps->casts[DTYPE_F32][DTYPE_F16]((struct planes){floats, NULL}, &(struct planes){halves, NULL},
                                      HALVES);
    for (size_t i = 0; i < HALVES; i++)
        if (f32_to_bits(floats[i]) != f32_to_bits(f32_canonical(f16_to_f32(halves[i]))))
            ck_abort_msg("widening %zx", i);
    /* Every tie, and its neighbours. */
    for (uint32_t low = 0; low < 3 * 16; low++) {
        for (uint32_t i = 0; i < HALVES; i++)
            floats[i] = f32_from_bits((i << 16 | low / 3 << 12) + low % 3 - 1);
        maps->casts[DTYPE_F16][DTYPE_F32]((struct planes){halves, NULL},
                                          &(struct planes){floats, NULL}, HALVES);
        for (size_t i = 0; i < HALVES; i++)
            if (halves[i] != f16_from_f32(floats[i]))
                ck_abort_msg("narrowing %x", f32_to_bits(floats[i]));
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *all = tcase_create("cpu");
    tcase_set_timeout(all, 120);
    tcase_add_loop_test(all, packing_follows_any_strides, 0, ISA_COUNT);
    tcase_add_loop_test(all, rows_and_columns_fold_as_the_adjacent_pair_tree, 0, ISA_COUNT);
    tcase_add_loop_test(all, float_sums_and_products_of_a_row_are_those_of_a_column, 0, ISA_COUNT);
    tcase_add_loop_test(all, packing_follows_every_order_of_four_axes, 0, ISA_COUNT);
    tcase_add_loop_test(all, quick_folds_give_the_states_of_the_tree, 0, ISA_COUNT);
    tcase_add_loop_test(all, float16_casts_agree_with_the_formulas, 0, ISA_COUNT);
    Suite *suite = suite_create("cpu");
    suite_add_tcase(suite, all);
    return suite;
}
