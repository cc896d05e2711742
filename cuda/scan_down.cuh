/* The jobs that scan down columns, and what they share with the scans of lists. Neighbouring
 * threads take neighbouring columns. */
#ifndef TENSQ_CUDA_SCAN_DOWN_CUH
#define TENSQ_CUDA_SCAN_DOWN_CUH

#include "batch.cuh"
#include "scalar/scan.h"

template <class T> INLINE T scanned_value(const batch_launch &work, int64_t i)
{
    return widened<T>(work.values, work.dtype, i);
}

template <> __device__ __forceinline__ complex128 scanned_value(const batch_launch &work, int64_t i)
{
    return array_at<complex128>(work.values)[i];
}

template <class R> INLINE void put_prefix(const batch_launch &work, int64_t i, R prefix)
{
    array_at<R>(work.result)[i] = prefix;
}

/* Floats go back to the dtype that they had. */
INLINE void put_prefix(const batch_launch &work, int64_t i, double prefix)
{
    if (work.dtype == DTYPE_F64)
        array_at<double>(work.result)[i] = prefix;
    else if (work.dtype == DTYPE_F32)
        array_at<float>(work.result)[i] = f32_canonical((float)prefix);
    else
        array_at<uint16_t>(work.result)[i] =
            work.dtype == DTYPE_F16 ? f16_from_f64(prefix) : bf16_from_f64(prefix);
}

/* The rows of run number `run` of a column, counted from the batch's first. */
INLINE list_range rows_of_run(const batch_launch &work, int64_t run)
{
    int64_t first = run * SCAN_RUN - work.first_row % SCAN_RUN, end = first + SCAN_RUN;
    first = first > 0 ? first : 0;
    return {first, (end < work.length ? end : work.length) - first};
}

/* Turns the total of each run of a column into that of the runs before it. */
template <state CARRY(state, state)> INLINE void carry_down(const batch_launch &work, int64_t item)
{
    int64_t column = item % work.width;
    column_run *runs = array_at<column_run>(work.to) + (item - column) * work.runs + column;
    column_run *carried = work.from ? array_at<column_run>(work.from) + column : nullptr;
    state before = work.first_row > 0 ? carried->before : state{};
#pragma unroll 1
    for (int64_t run = 0; run < work.runs; run++, runs += work.width) {
        list_range rows = rows_of_run(work, run);
        state total = runs->before;
        runs->before = before;
        if ((work.first_row + rows.first + rows.length) % SCAN_RUN == 0)
            before = CARRY(before, total);
        else if (carried)
            carried->begun = total;
    }
    if (carried)
        carried->before = before;
}

/* clang-format off */
#define DEFINE_SCAN_DOWN(REDUCER, name, T, R, words, how)                            \
    ROUTINE unsigned scan_down_##name##_##T(const batch_launch &work, int64_t item) { \
        if (work.job == JOB_DOWN_CARRY) {                                            \
            carry_down<name##_carry_##T>(work, item);                                \
            return 0;                                                                \
        }                                                                            \
        int64_t column = item % work.width, line = item / work.width;                \
        list_range rows = rows_of_run(work, line % work.runs);                       \
        column_run *own = array_at<column_run>(work.to) + item;                      \
        bool is_begun = (work.first_row + rows.first) % SCAN_RUN != 0;               \
        if (is_begun && work.job == JOB_DOWN_TOTAL)                                  \
            own->begun = array_at<column_run>(work.from)[column].begun;              \
        state run = is_begun ? own->begun : state{};                                 \
        word_u64 flags = 0;                                                          \
        int64_t at = (line / work.runs * work.length + rows.first) * work.width + column; \
        _Pragma("unroll 1")                                                          \
        for (int row = 0; row < rows.length; row++, at += work.width, is_begun = true) { \
            state next = name##_lift_##T(scanned_value<scalar_##T>(work, at));       \
            run = is_begun ? combine_##how(run, next) : next;                        \
            if (work.job == JOB_DOWN_SCAN)                                           \
                put_prefix(work, at, name##_prefix_##T(name##_carry_##T(own->before, run), &flags)); \
        }                                                                            \
        if (work.job == JOB_DOWN_TOTAL)                                              \
            own->before = run;                                                       \
        return (unsigned)flags;                                                      \
    }

#define SCAN_DOWN_CASE(REDUCER, name, T, ...) \
    case FOLD_ROUTINE(REDUCE_##REDUCER, DTYPE_OF_##T): return scan_down_##name##_##T(work, item);

EACH_SCAN(DEFINE_SCAN_DOWN)

INLINE unsigned scan_down(const batch_launch &work, int64_t item)
{
    switch (FOLD_ROUTINE(work.reducer, scan_dtype((dtype)work.dtype))) {
        EACH_SCAN(SCAN_DOWN_CASE) default: return 0;
    }
}
/* clang-format on */

#endif
