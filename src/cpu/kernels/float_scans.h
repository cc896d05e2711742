/* Running sums of floats, with a run of the scan in each slot of the vectors. A group of runs is
 * turned so that they lie side by side, and its results are turned back. -0.0 stands for nothing,
 * as adding it changes no sum. */
#ifndef TENSQ_CPU_KERNELS_FLOAT_SCANS_H
#define TENSQ_CPU_KERNELS_FLOAT_SCANS_H

#include "cpu/kernels/turn.h"
#include "cpu/order_kernels.h"

enum { STRIP_STEPS = 32 }; /* of each run, turned at once */

SCALAR_INLINE void turn_matrix(size_t size, char *to, int64_t to_row, const char *from,
                               int64_t from_row, int64_t rows, int64_t columns)
{
    const int64_t bytes = (int64_t)size, side = LANE_SIZE / bytes;
    for (int64_t row = 0; row < rows; row += side * LANE_COUNT)
        UNROLLED for (int64_t column = 0; column < columns; column += side)
            turn_block(size, TURN_WIDE, to + (column * to_row + row) * bytes, to_row * bytes,
                       from + (row * from_row + column) * bytes, from_row * bytes);
}

/* clang-format off */
#define DEFINE_FLOAT_SCAN(T)                                                         \
    static void sum_runs_##T(double *restrict totals, double *restrict states, const void *from) { \
        _Alignas(64) scalar_##T strip[STRIP_STEPS][SCAN_GROUP_RUNS];                 \
        double sums[SCAN_GROUP_RUNS];                                                \
        FOR_EACH_RUN sums[run] = -0.0;                                               \
        for (size_t at = 0; at < SCAN_RUN; at += STRIP_STEPS) {                      \
            turn_matrix(sizeof(scalar_##T), (char *)strip, SCAN_GROUP_RUNS,          \
                        (const char *)((const scalar_##T *)from + at), SCAN_RUN, SCAN_GROUP_RUNS, STRIP_STEPS); \
            for (size_t step = 0; step < STRIP_STEPS; step++)                        \
                FOR_EACH_RUN states[(at + step) * SCAN_GROUP_RUNS + run] = sums[run] += strip[step][run]; \
        }                                                                            \
        FOR_EACH_RUN totals[run] = sums[run];                                        \
    }                                                                                \
    static void finish_runs_##T(void *to, const double *restrict befores, const double *restrict states) { \
        _Alignas(64) scalar_##T strip[STRIP_STEPS][SCAN_GROUP_RUNS];                 \
        for (size_t at = 0; at < SCAN_RUN; at += STRIP_STEPS) {                      \
            for (size_t step = 0; step < STRIP_STEPS; step++)                        \
                FOR_EACH_RUN strip[step][run] =                                      \
                    T##_canonical((scalar_##T)(befores[run] + states[(at + step) * SCAN_GROUP_RUNS + run])); \
            turn_matrix(sizeof(scalar_##T), (char *)((scalar_##T *)to + at), SCAN_RUN, (const char *)strip, \
                        SCAN_GROUP_RUNS, STRIP_STEPS, SCAN_GROUP_RUNS);              \
        }                                                                            \
    }

#define FOR_EACH_RUN _Pragma("GCC unroll 1") for (size_t run = 0; run < SCAN_GROUP_RUNS; run++)

DEFINE_FLOAT_SCAN(f32)
DEFINE_FLOAT_SCAN(f64)
/* clang-format on */

#endif
