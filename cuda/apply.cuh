/* The kernel of the cores in bytecode/core.h. Each thread takes one item of a launch, a list
 * or an element, and shares nothing with the others. */
#ifndef TENSQ_CUDA_APPLY_CUH
#define TENSQ_CUDA_APPLY_CUH

#include "bins.cuh"
#include "order.cuh"
#include "scan_down.cuh"

/* Calls keep(place in the result, number of the value) for each truth in a run of FILTER_RUN. */
template <class KEEP>
INLINE void each_truth(const batch_launch &work, uint64_t truths, int64_t run, KEEP keep)
{
    list_range kept = list_of(work, run);
    int64_t end =
        (run + 1) * FILTER_RUN < work.value_count ? (run + 1) * FILTER_RUN : work.value_count;
    for (int64_t i = run * FILTER_RUN, done = 0; i < end && done < kept.length; i++)
        if (array_at<uint8_t>(truths)[i])
            keep(kept.first + done++, i);
}

INLINE void locate(const batch_launch &work, int64_t run)
{
    each_truth(work, work.values, run, [&](int64_t place, int64_t i) {
        array_at<int64_t>(work.result)[place] = work.first_value + i;
    });
}

/* The value that an element of a gather's or a take's result comes from, or -1. A batch has fewer
 * than 2^32 results, and a narrow division is much faster. */
INLINE int64_t picked_number(const batch_launch &work, int64_t item)
{
    const int64_t *picks = array_at<int64_t>(work.picks);
    int64_t unit = (uint32_t)item / (uint32_t)work.width, within = item - unit * work.width;
    if (work.job == JOB_GATHER)
        return picks[unit] >= 0 && picks[unit] <= work.value_count - work.width
                   ? picks[unit] + within
                   : -1;
    uint64_t pick = picks[work.job == JOB_TAKE ? within : item];
    return pick < (uint64_t)work.length ? unit * work.length + (int64_t)pick : -1;
}

template <class T> INLINE void move_item(const batch_launch &work, int64_t item)
{
    const T *values = array_at<T>(work.values);
    T *result = array_at<T>(work.result);
    if (work.job <= JOB_TAKE_EACH) {
        int64_t number = picked_number(work, item);
        result[item] = number >= 0 ? values[number] : T{};
    } else if (work.job == JOB_REPEAT) {
        result[item] = values[owner_of(work, item)];
    } else {
        each_truth(work, work.picks, item,
                   [&](int64_t place, int64_t i) { result[place] = values[i]; });
    }
}

INLINE void move_sized(const batch_launch &work, int64_t item)
{
    switch (dtype_size((dtype)work.dtype)) {
    case sizeof(uint8_t):
        return move_item<uint8_t>(work, item);
    case sizeof(uint16_t):
        return move_item<uint16_t>(work, item);
    case sizeof(uint32_t):
        return move_item<uint32_t>(work, item);
    case sizeof(uint64_t):
        return move_item<uint64_t>(work, item);
    default:
        return move_item<full_pack>(work, item);
    }
}

template <class T> INLINE void put_whole(T &result, int number)
{
    result = (T)number;
}

INLINE void put_whole(complex128 &result, int number)
{
    result = {(double)number, 0};
}

/* The tree over one to SHORT_LIST values, given four(first, values left) for those of a four. The
 * third four waits for the last, if there is one. */
template <state JOIN_STATES(state, state), class FOUR> INLINE state fold_short(int count, FOUR four)
{
    state all = {}, pair = {};
#pragma unroll 1
    for (int at = 0; at < count; at += FOLD_FAN) {
        state next = four(at, count - at);
        pair = at == 3 * FOLD_FAN ? JOIN_STATES(pair, next) : next;
        if (at != 2 * FOLD_FAN || count <= 3 * FOLD_FAN)
            all = at == 0 ? pair : JOIN_STATES(all, pair);
    }
    return all;
}

/* The tree over one to SHORT_LIST states, which it uses up. */
template <state JOIN_STATES(state, state)> INLINE state merge_short(state *states, int count)
{
#pragma unroll 1
    for (int width = 1; width < count; width *= 2)
#pragma unroll 1
        for (int at = 0; at + width < count; at += 2 * width)
            states[at] = JOIN_STATES(states[at], states[at + width]);
    return states[0];
}

/* Turns the total of each run of a list into that of the runs before it. */
template <state CARRY(state, state)> INLINE void carry(const batch_launch &work, list_range list)
{
    state *states = array_at<state>(work.from) + list.first, *handed = array_at<state>(work.to);
    state before = handed ? *handed : state{};
    for (int64_t i = 0; i < list.length; i++) {
        state total = states[i];
        states[i] = before;
        before = CARRY(before, total);
    }
    if (handed)
        *handed = before;
}

/* clang-format off */
#define DEFINE_LIST_FOLD(REDUCER, name, T, R, words, how)                            \
    ROUTINE unsigned fold_list_##name##_##T(const batch_launch &work, int64_t item) { \
        list_range list = list_of(work, item);                                            \
        auto four = [&](int at, int count) {                                         \
            const scalar_##T *x = array_at<scalar_##T>(work.values) + list.first + at; \
            if (count >= FOLD_FAN)                                                   \
                return name##_lift4_##T(x[0], x[1], x[2], x[3]);                     \
            state s = name##_lift_##T(x[0]);                                         \
            _Pragma("unroll 1")                                                      \
            for (int i = 1; i < count; i++)                                          \
                s = combine_##how(s, name##_lift_##T(x[i]));                         \
            return s;                                                                \
        };                                                                           \
        state s = {};                                                                \
        if (list.length > 0 && work.job == JOB_MERGE)                                \
            s = merge_short<combine_##how>(array_at<state>(work.from) + list.first, (int)list.length); \
        else if (list.length > 0)                                                    \
            s = fold_short<combine_##how>((int)list.length, four);                   \
        word_u64 flags = 0;                                                          \
        if (work.to)                                                                 \
            array_at<state>(work.to)[item] = s;                                      \
        else if (list.length > 0)                                                    \
            array_at<scalar_##R>(work.result)[item] = name##_finish_##T(s, &flags);  \
        else                                                                         \
            put_whole(array_at<scalar_##R>(work.result)[item], REDUCE_##REDUCER == REDUCE_PROD); \
        return (unsigned)flags;                                                      \
    }

#define DEFINE_LIST_SCAN(REDUCER, name, T, R, words, how)                            \
    ROUTINE unsigned scan_list_##name##_##T(const batch_launch &work, int64_t item) { \
        list_range list = list_of(work, item);                                            \
        if (work.job == JOB_CARRY) {                                                 \
            carry<name##_carry_##T>(work, list);                                     \
            return 0;                                                                \
        }                                                                            \
        state before = work.from ? array_at<state>(work.from)[item] : state{}, run = {}; \
        word_u64 flags = 0;                                                          \
        _Pragma("unroll 1")                                                          \
        for (int64_t i = list.first; i < list.first + list.length; i++) {            \
            state next = name##_lift_##T(scanned_value<scalar_##T>(work, i));        \
            run = i == list.first ? next : combine_##how(run, next);                 \
            if (!work.to)                                                            \
                put_prefix(work, i, name##_prefix_##T(name##_carry_##T(before, run), &flags)); \
        }                                                                            \
        if (work.to)                                                                 \
            array_at<state>(work.to)[item] = run;                                    \
        return (unsigned)flags;                                                      \
    }

#define LIST_FOLD_CASE(REDUCER, name, T, ...) \
    case FOLD_ROUTINE(REDUCE_##REDUCER, DTYPE_OF_##T): return fold_list_##name##_##T(work, item);
#define LIST_SCAN_CASE(REDUCER, name, T, ...) \
    case FOLD_ROUTINE(REDUCE_##REDUCER, DTYPE_OF_##T): return scan_list_##name##_##T(work, item);

EACH_REDUCTION(DEFINE_LIST_FOLD)
EACH_SCAN(DEFINE_LIST_SCAN)

INLINE unsigned fold_list(const batch_launch &work, int64_t item)
{
    switch (FOLD_ROUTINE(work.reducer, work.dtype)) { EACH_REDUCTION(LIST_FOLD_CASE) default: return 0; }
}

INLINE unsigned scan_list(const batch_launch &work, int64_t item)
{
    switch (FOLD_ROUTINE(work.reducer, scan_dtype((dtype)work.dtype))) {
        EACH_SCAN(LIST_SCAN_CASE) default: return 0;
    }
}
/* clang-format on */

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS_MAX, 2)
    tensq_apply(const __grid_constant__ struct batch_launch work)
{
    int64_t item = (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
    unsigned flags = 0;
    if (item >= work.items)
        return;
    if (work.job == JOB_LOCATE)
        locate(work, item);
    else if (work.job <= JOB_REPEAT)
        move_sized(work, item);
    else if (work.job <= JOB_MERGE)
        flags = fold_list(work, item);
    else if (work.job <= JOB_CARRY)
        flags = scan_list(work, item);
    else if (work.job <= JOB_DOWN_SCAN)
        flags = scan_down(work, item);
    else if (work.job <= JOB_BIN_TOTAL)
        flags = bin_item(work, item);
    else
        order_item(work, item);
    if (flags)
        atomicOr(array_at<unsigned>(work.flags), flags);
}

#endif
