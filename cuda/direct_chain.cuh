/* A chain of bytecode/direct_launch.h. A thread takes one run of a row through all the links. */
#ifndef TENSQ_CUDA_DIRECT_CHAIN_CUH
#define TENSQ_CUDA_DIRECT_CHAIN_CUH

#include "runs.cuh"
#include "scalar/formulas.h"

using chain_run = pack<float, CHAIN_RUN_LENGTH>;

#define LINK_CASE(LINK, OP, name, first, second)                             \
    case LINK_##LINK:                                                        \
        FOR_EACH_IN_RUN (i, CHAIN_RUN_LENGTH)                                \
            value.at[i] = op_##name##_f32(first.at[i], second.at[i], flags); \
        return;

INLINE void apply_link(unsigned kind, chain_run &value, const chain_run &other, word_f32 *flags)
{
    switch (kind) {
        EACH_CHAIN_FORMULA(LINK_CASE)
    default:
        value = other;
    }
}

template <int DTYPE> INLINE void note_overflow(const chain_run &value, word_f32 *flags)
{
    FOR_EACH_IN_RUN (i, CHAIN_RUN_LENGTH) {
        if constexpr (DTYPE == DTYPE_F16)
            NOTE_OVERFLOW(f16, fabsf(value.at[i]));
        else
            NOTE_OVERFLOW(bf16, fabsf(value.at[i]));
    }
}

template <int DTYPE>
INLINE unsigned run_chain(const chain_launch &job, unsigned row, unsigned first)
{
    const route *ways = reinterpret_cast<const route *>(job.plane.routes);
    const route_axis *axes = reinterpret_cast<const route_axis *>(job.plane.axes);
    unsigned left = job.plane.width - first;
    /* Every load is on its way before the first is awaited. */
    pack<uint16_t, CHAIN_RUN_LENGTH> stored[CHAIN_INPUTS_MAX] = {};
    FOR_EACH_IN_RUN (n, CHAIN_INPUTS_MAX) {
        const route &way = ways[job.chain.inputs[n]];
        if (n < job.chain.input_count)
            stored[n] = load_run<uint16_t, CHAIN_RUN_LENGTH>(address_of(way, axes, row, first),
                                                             way.column_stride, left);
    }
    chain_run value = {};
    word_f32 flags = 0;
#pragma unroll 1
    for (unsigned number = 0; number < job.chain.link_count; number++) {
        chain_link link = job.chain.links[number];
        if (link.kind >= LINK_ROUND) {
            if (link.kind == LINK_ROUND)
                note_overflow<DTYPE>(value, &flags);
            FOR_EACH_IN_RUN (i, CHAIN_RUN_LENGTH)
                value.at[i] = widened<DTYPE>(narrowed<DTYPE>(value.at[i]));
            continue;
        }
        chain_run other = value;
        if (link.other < CHAIN_INPUTS_MAX) {
            static_assert(CHAIN_INPUTS_MAX == 3, "registers cannot be indexed");
            auto input = stored[0];
            if (link.other == 1)
                input = stored[1];
            if (link.other == 2)
                input = stored[2];
            FOR_EACH_IN_RUN (i, CHAIN_RUN_LENGTH)
                other.at[i] = widened<DTYPE>(input.at[i]);
        } else if (link.other == OTHER_FLOATS) {
            const route &way = ways[link.route];
            other = load_run<float, CHAIN_RUN_LENGTH>(address_of(way, axes, row, first),
                                                      way.column_stride, left);
        } else if (link.other == OTHER_CONSTANT) {
            FOR_EACH_IN_RUN (i, CHAIN_RUN_LENGTH)
                other.at[i] = link.constant;
        }
        apply_link(link.kind, value, other, &flags);
    }
    FOR_EACH_IN_RUN (i, CHAIN_RUN_LENGTH)
        stored[0].at[i] = narrowed<DTYPE>(value.at[i]);
    const route &way = ways[job.chain.store];
    store_run(address_of(way, axes, row, first), way.column_stride, left, stored[0]);
    return flags ? FLAGS_OF_BAD_CAST(DTYPE) : 0;
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS_MAX, 4)
    tensq_chain(const __grid_constant__ struct chain_launch job)
{
    unsigned row = blockIdx.x / job.plane.tiles_across,
             across = blockIdx.x % job.plane.tiles_across;
    unsigned first = across * job.plane.tile_width + threadIdx.x * CHAIN_RUN_LENGTH;
    if (first >= job.plane.width)
        return;
    unsigned flags = job.chain.dtype == DTYPE_F16 ? run_chain<DTYPE_F16>(job, row, first)
                                                  : run_chain<DTYPE_BF16>(job, row, first);
    if (flags)
        atomicOr(reinterpret_cast<unsigned *>(job.plane.flags), flags);
}

#endif
