/* The jobs that take values to their bins, once the picks are sorted. */
#ifndef TENSQ_CUDA_BINS_CUH
#define TENSQ_CUDA_BINS_CUH

#include "batch.cuh"
#include "scalar/order.h"
#include "scalar/scatter.h"

/* The first of the sorted items whose bin is not below this one. */
INLINE int64_t first_in_bin(const batch_launch &work, int64_t bin)
{
    int64_t low = 0, high = work.value_count;
    while (low < high) {
        int64_t middle = low + (high - low) / 2;
        if (array_at<sort_item>(work.from)[middle].key < bin)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* An item's number among all the values of its bin. */
INLINE int64_t rank_in_bin(const batch_launch &work, int64_t item, int64_t bin)
{
    return array_at<int64_t>(work.carried)[bin] + item - first_in_bin(work, bin);
}

INLINE bool is_in_bin(const batch_launch &work, int64_t item, int64_t bin)
{
    return item >= 0 && item < work.value_count && array_at<sort_item>(work.from)[item].key == bin;
}

INLINE void partition_item(const batch_launch &work, int64_t item, sort_item sorted)
{
    int64_t bin = sorted.key;
    if (work.job == JOB_BIN_COUNT) {
        if (!is_in_bin(work, item + 1, bin))
            array_at<int64_t>(work.carried)[bin] = rank_in_bin(work, item, bin) + 1;
        return;
    }
    const int64_t *offsets = array_at<int64_t>(work.offsets);
    int64_t place = offsets[bin] + rank_in_bin(work, item, bin);
    int size = (int)dtype_size((dtype)work.dtype), words = size / (int)sizeof(uint32_t);
    if (place >= offsets[bin + 1])
        return;
    for (int i = 0; i < words; i++)
        array_at<uint32_t>(work.result)[place * words + i] =
            array_at<uint32_t>(work.values)[sorted.position * words + i];
    for (int i = 0; words == 0 && i < size; i++)
        array_at<uint8_t>(work.result)[place * size + i] =
            array_at<uint8_t>(work.values)[sorted.position * size + i];
}

INLINE state state_in(const ranked_value &value)
{
    return state_of(value.words[0], value.words[1], 0, 0);
}

/* The level of the largest subtree that starts at a rank and has at most `most` values. */
INLINE int subtree_level(int64_t rank, int64_t most)
{
    int level = 0;
    while (!(rank >> level & 1) && INT64_C(2) << level <= most)
        level++;
    return level;
}

/* clang-format off */
#define DEFINE_SCATTER(T, R, state_words, how)                                       \
    ROUTINE unsigned scatter_##T(const batch_launch &work, int64_t item, sort_item sorted) { \
        int64_t bin = sorted.key, *counts = array_at<int64_t>(work.carried), length = work.run_length; \
        uint64_t *stack = array_at<uint64_t>(work.carried) + work.width + bin * work.length * (state_words); \
        ranked_value *values = array_at<ranked_value>(work.to);                      \
        word_u64 flags = 0;                                                          \
        if (work.job == JOB_BIN_TOTAL) {                                             \
            array_at<scalar_##R>(work.result)[bin] = scatter_total_##T(stack, counts[bin], &flags); \
        } else if (work.job == JOB_BIN_LIFT) {                                       \
            state s = sum_lift_##T(array_at<scalar_##T>(work.values)[sorted.position]); \
            values[item] = {rank_in_bin(work, item, bin), {s.a, s.b}};               \
        } else if (work.job == JOB_BIN_JOIN) {                                       \
            item -= values[item].rank & (2 * length - 1);                            \
            if (!is_in_bin(work, item, bin) || !is_in_bin(work, item + 2 * length - 1, bin)) \
                return 0;                                                            \
            state s = combine_##how(state_in(values[item]), state_in(values[item + length])); \
            values[item].words[0] = s.a;                                             \
            values[item].words[1] = s.b;                                             \
        } else if (!is_in_bin(work, item - 1, bin)) {                                \
            for (int64_t end = first_in_bin(work, bin + 1); item < end; item += length) { \
                int level = subtree_level(values[item].rank, end - item);            \
                scatter_push_##T(stack, values[item].rank, level, state_in(values[item])); \
                counts[bin] += length = INT64_C(1) << level;                         \
            }                                                                        \
        }                                                                            \
        return (unsigned)flags;                                                      \
    }

#define SCATTER_CASE(T, ...) case DTYPE_OF_##T: return scatter_##T(work, item, sorted);

EACH_SCATTER(DEFINE_SCATTER)

ROUTINE unsigned bin_item(const batch_launch &work, int64_t item)
{
    if (work.job == JOB_BIN_JOIN) /* subtrees that start among these picks hold the last of them */
        item = (item + 1) * 2 * work.run_length - 1;
    sort_item sorted = work.job == JOB_BIN_TOTAL ? sort_item{item, 0} : array_at<sort_item>(work.from)[item];
    if (sorted.key < 0 || sorted.key >= work.width)
        return 0;
    if (work.job <= JOB_BIN_COUNT) {
        partition_item(work, item, sorted);
        return 0;
    }
    switch (work.dtype) { EACH_SCATTER(SCATTER_CASE) default: return 0; }
}
/* clang-format on */

#endif
