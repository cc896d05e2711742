/* The CPU's copy and fold kernels, for each instruction set that this processor has. */
#include "cpu/cpu.h"
#include "cpu/pack.h"
#include "suite.h"

enum { GUARD = 0xa5, SIDE = 37 };

static struct kernels kernels_for(int isa)
{
    struct cpu_executor cpu;
    cpu_executor_init(&cpu, (enum isa)isa);
    return cpu.kernels;
}

static void check_packing(const struct copy_kernels *copies, enum dtype dtype, struct box box,
                          struct operand operand)
{
    static unsigned char loose[4 * SIDE * SIDE * 8], packed[SIDE * SIDE * 8 + 1];
    int64_t size = (int64_t)dtype_size(dtype), columns = box.extent[1],
            count = box.extent[0] * columns;
    for (size_t i = 0; i < sizeof loose; i++)
        loose[i] = (unsigned char)(i * 2654435761U >> 13);
    memset(packed, GUARD, sizeof packed);
    const unsigned char *origin = loose + sizeof loose / 4;
    struct packing packing;
    packing_init(&packing, &box, false, false, &operand);
    packing_gather(copies, &packing, dtype, (struct planes){packed, NULL}, origin);
    for (int64_t i = 0; i < count; i++) {
        int64_t at = i / columns * operand.stride[0] + i % columns * operand.stride[1];
        if (memcmp(packed + i * size, origin + at * size, (size_t)size) != 0)
            ck_abort_msg("element %d of %d by %d", (int)i, (int)box.extent[0], (int)columns);
    }
    ck_assert_int_eq(packed[count * size], GUARD);
}

START_TEST(packing_follows_any_strides)
{
    static const int64_t extents[] = {1, 2, 3, 4, 5, 16, SIDE};
    static const enum dtype dtypes[] = {DTYPE_U8, DTYPE_F16, DTYPE_F32, DTYPE_F64};
    for (int i = 0; i < 7 * 7 * 4; i++) {
        int64_t rows = extents[i % 7], columns = extents[i / 7 % 7];
        int64_t strides[][2] = {{1, rows}, {1, rows + 1}, {1, 0},
                                {0, 1},    {columns, -1}, {2 * columns, 2}};
        for (int j = 0; j < 6; j++)
            check_packing(kernels_for(_i).copies, dtypes[i / 49],
                          (struct box){2, {rows, columns}, 0},
                          (struct operand){.stride = {strides[j][0], strides[j][1]}});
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
        sum->rows(by_rows, (struct planes){rows, NULL}, WIDTH, length, LONGEST);
        sum->columns(by_columns, (struct planes){columns, NULL}, WIDTH, length);
        for (size_t i = 0; i < WIDTH; i++) {
            ck_assert_uint_eq(by_rows[i], f64_to_bits(pairwise_sum(rows + i * LONGEST, length)));
            ck_assert_uint_eq(by_columns[i], by_rows[i]);
        }
    }
}
END_TEST

Suite *test_suite(void)
{
    TCase *all = tcase_create("cpu");
    tcase_set_timeout(all, 120);
    tcase_add_loop_test(all, packing_follows_any_strides, 0, ISA_COUNT);
    tcase_add_loop_test(all, rows_and_columns_fold_as_the_adjacent_pair_tree, 0, ISA_COUNT);
    Suite *suite = suite_create("cpu");
    suite_add_tcase(suite, all);
    return suite;
}
