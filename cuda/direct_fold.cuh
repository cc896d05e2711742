/* One reduction of one load, which leaves a state for each tile. Along rows a warp has a tile, and
 * down columns a thread. Route 0 is the load, and the others are the words of state. */
#ifndef TENSQ_CUDA_DIRECT_FOLD_CUH
#define TENSQ_CUDA_DIRECT_FOLD_CUH

#include "runs.cuh"

struct fold_tile {
    uint64_t address;
    int64_t stride;
    unsigned length, lanes;
};

/* The states of earlier rounds wait as the digits of a binary counter do. */
template <class F> INLINE state fold_rounds(fold_tile part)
{
    state waiting[FOLD_LEVELS] = {};
    unsigned span = part.lanes * RUN_LENGTH, first = (threadIdx.x & (part.lanes - 1)) * RUN_LENGTH;
#pragma unroll 1
    for (unsigned round = 0;; round++, first += span) {
        unsigned left = left_after(part.length, first);
        state own = {};
        if (left > 0)
            own =
                fold_run<F>(load_run<typename F::stored, RUN_LENGTH>(
                                part.address + (uint64_t)(first * part.stride), part.stride, left),
                            left);
        own = fold_lanes<F>(own, part.lanes, RUN_LENGTH, left);
        bool is_last = (round + 1) * span >= part.length;
        bool climbs = true;
        FOR_EACH_IN_RUN (level, FOLD_LEVELS) {
            bool is_full = round >> level & 1;
            if (climbs && is_full)
                own = F::join(waiting[level], own);
            if (climbs && !is_full)
                waiting[level] = own;
            climbs &= is_full || is_last;
        }
        if (is_last)
            return own;
    }
}

/* Where a join is cheap, lanes take neighbouring runs, and join theirs in every round. Otherwise
 * each has a span of its own, and they join once. */
template <class F> ROUTINE state fold_tile_as(fold_tile part)
{
    if constexpr (F::words <= SMALL_STATE_WORDS) {
        return fold_rounds<F>(part);
    } else {
        unsigned span = RUN_LENGTH;
        while (span * part.lanes < part.length)
            span *= 2;
        unsigned first = (threadIdx.x & (part.lanes - 1)) * span;
        unsigned left = left_after(part.length, first);
        state own = {};
        if (left > 0)
            own = fold_rounds<F>({part.address + (uint64_t)(first * part.stride), part.stride,
                                  left < span ? left : span, 1});
        return fold_lanes<F>(own, part.lanes, span, left);
    }
}

#define DIRECT_FOLD_CASE(REDUCER, name, S, ...)                            \
    case FOLD_ROUTINE(REDUCE_##REDUCER, DTYPE_OF_##S):                     \
        *words = name##_of_##S::words;                                     \
        if constexpr ((name##_of_##S::words > SMALL_STATE_WORDS) == LARGE) \
            return fold_tile_as<name##_of_##S>(part);                      \
        break;

template <bool LARGE> INLINE state fold_directly(unsigned routine, fold_tile part, unsigned *words)
{
    switch (routine) {
        EACH_DIRECT_FOLD(DIRECT_FOLD_CASE)
    default:
        break;
    }
    return {};
}

template <bool LARGE> INLINE void fold_tiles(const launch &plan)
{
    bool down = plan.kept_across;
    unsigned lanes = down ? 1 : (unsigned)WARP_THREADS, most = lanes * RUN_LENGTH * FOLD_ROUNDS;
    unsigned unit = blockIdx.x * (blockDim.x / lanes) + threadIdx.x / lanes;
    unsigned across = down ? plan.width : plan.tiles_across;
    unsigned point = down ? unit % across : unit / across;
    unsigned number = down ? unit / across : unit % across, first = number * most;
    unsigned left = left_after(down ? plan.height : plan.width, first), words = 0;
    if (left == 0 || (!down && point >= plan.height))
        return;
    const route *ways = reinterpret_cast<const route *>(plan.routes);
    const route_axis *axes = reinterpret_cast<const route_axis *>(plan.axes);
    fold_tile part = {address_of(ways[0], axes, down ? plan.first_row + first : point,
                                 down ? point : plan.first_column + first),
                      down ? ways->row_stride : ways->column_stride, left < most ? left : most,
                      lanes};
    state total = fold_directly<LARGE>(plan.routine, part, &words);
    const uint64_t each[STATE_WORDS_MAX] = {total.a, total.b, total.c, total.d};
    FOR_EACH_IN_RUN (i, STATE_WORDS_MAX)
        if (i < words && threadIdx.x % lanes == 0)
            *reinterpret_cast<uint64_t *>(
                address_of(ways[1 + i], axes, plan.first_narrow_row + number, point)) = each[i];
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS_MAX, 3)
    tensq_fold(const __grid_constant__ struct launch plan)
{
    fold_tiles<false>(plan);
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS_MAX, 2)
    tensq_fold_large(const __grid_constant__ struct launch plan)
{
    fold_tiles<true>(plan);
}

#endif
