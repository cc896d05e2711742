/* The transform core: a block has one line at a time, and its threads share each pass. */
#ifndef TENSQ_CUDA_TRANSFORM_CUH
#define TENSQ_CUDA_TRANSFORM_CUH

#include "gpu/numeric_launch.h"
#include "team.cuh"

INLINE float lanes_canonical(float x)
{
    return f32_canonical(x);
}

INLINE double lanes_canonical(double x)
{
    return f64_canonical(x);
}

namespace single_lines
{
typedef float real, lanes;
#include "fourier/line.h"
} // namespace single_lines

namespace double_lines
{
typedef double real, lanes;
#include "fourier/line.h"
} // namespace double_lines

template <class WAVE> ROUTINE void transform_signals(const transform_launch &work)
{
    const fourier_plan *plan = &work.plan;
    const int given = plan->given / 2, made = plan->made / 2;
    WAVE *line =
        work.rooms ? reinterpret_cast<WAVE *>(work.rooms) + (int64_t)blockIdx.x * fourier_room(plan)
                   : value_at<WAVE>(0);
    for (int64_t signal = blockIdx.x; signal < work.count; signal += work.blocks) {
        FOR_TEAM (k, 0, given)
            line[k] = reinterpret_cast<const WAVE *>(work.signals)[signal * given + k];
        team_sync();
        const WAVE *result = run_line(plan, work.tables, line, work.response);
        FOR_TEAM (k, 0, made)
            reinterpret_cast<WAVE *>(work.results)[signal * made + k] = result[k];
    }
}

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS_MAX, 2)
    tensq_transform(const __grid_constant__ struct transform_launch work)
{
    if (work.plan.is_single)
        transform_signals<single_lines::wave>(work);
    else
        transform_signals<double_lines::wave>(work);
}

#endif
