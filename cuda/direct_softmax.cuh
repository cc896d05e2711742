/* A softmax in float32, with a block for each row, which stays in its registers. Route 0 is the
 * load, and route 1 the store. Nothing in it can raise a flag. */
#ifndef TENSQ_CUDA_DIRECT_SOFTMAX_CUH
#define TENSQ_CUDA_DIRECT_SOFTMAX_CUH

#include "runs.cuh"
#include "scalar/formulas.h"

/* Gives every thread the row's state, of one word, by way of `room`, a word for each warp. */
template <class F>
INLINE state fold_row(const pack<float, RUN_LENGTH> &run, unsigned length, uint64_t *room)
{
    unsigned left = left_after(length, threadIdx.x * RUN_LENGTH), span = WARP_THREADS * RUN_LENGTH;
    unsigned lane = threadIdx.x % WARP_THREADS, warps = blockDim.x / WARP_THREADS;
    state own = left > 0 ? fold_run<F>(run, left) : state{};
    own = fold_lanes<F>(own, WARP_THREADS, RUN_LENGTH, left);
    if (lane == 0)
        room[threadIdx.x / WARP_THREADS] = own.a;
    __syncthreads();
    own.a = room[lane < warps ? lane : 0];
    own = fold_lanes<F>(own, warps, span, left_after(length, lane * span));
    return state_of(__shfl_sync(WHOLE_WARP, own.a, 0), 0, 0, 0);
}

template <int DTYPE, class T> INLINE void softmax_row(const launch &plan)
{
    const route *ways = reinterpret_cast<const route *>(plan.routes);
    const route_axis *axes = reinterpret_cast<const route_axis *>(plan.axes);
    unsigned first = threadIdx.x * RUN_LENGTH, left = left_after(plan.width, first);
    uint64_t *room = value_at<uint64_t>(0);
    word_u64 unraised = 0;
    word_f32 unraised_f32 = 0;
    pack<T, RUN_LENGTH> stored = {};
    pack<float, RUN_LENGTH> run;
    if (left > 0)
        stored = load_run<T, RUN_LENGTH>(address_of(ways[0], axes, blockIdx.x, first),
                                         ways[0].column_stride, left);
    FOR_EACH_IN_RUN (i, RUN_LENGTH)
        run.at[i] = widened<DTYPE>(stored.at[i]);
    float top = max_finish_f32(fold_row<max_of_f32>(run, plan.width, room), &unraised);
    FOR_EACH_IN_RUN (i, RUN_LENGTH)
        run.at[i] = op_exp_f32(op_subtract_f32(run.at[i], top, &unraised_f32), &unraised_f32);
    room += blockDim.x / WARP_THREADS;
    auto share =
        (float)(1 / sum_finish_f32(fold_row<sum_of_f32>(run, plan.width, room), &unraised));
    FOR_EACH_IN_RUN (i, RUN_LENGTH)
        stored.at[i] = narrowed<DTYPE>(op_multiply_f32(run.at[i], share, &unraised_f32));
    if (left > 0)
        store_run(address_of(ways[1], axes, blockIdx.x, first), ways[1].column_stride, left,
                  stored);
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS_MAX, 4)
    tensq_softmax(const __grid_constant__ struct launch plan)
{
    if (plan.routine == DTYPE_F32)
        softmax_row<DTYPE_F32, float>(plan);
    else if (plan.routine == DTYPE_F16)
        softmax_row<DTYPE_F16, uint16_t>(plan);
    else
        softmax_row<DTYPE_BF16, uint16_t>(plan);
}

#endif
