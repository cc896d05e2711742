/* One step of a factorisation, with the routines that the CPU has. */
#ifndef TENSQ_CUDA_FACTORISE_CUH
#define TENSQ_CUDA_FACTORISE_CUH

#include "gpu/numeric_launch.h"
#include "scalar/math/floats.h"
#include "team.cuh"

namespace real_steps
{
#define NUMBER_IS_COMPLEX 0
#include "matrix/steps/all.h"
#undef NUMBER_IS_COMPLEX
} // namespace real_steps

namespace complex_steps
{
#define NUMBER_IS_COMPLEX 1
#include "matrix/steps/all.h"
#undef NUMBER_IS_COMPLEX
} // namespace complex_steps

extern "C" __global__ void __launch_bounds__(BLOCK_THREADS_MAX, 1)
    tensq_factorise(const __grid_constant__ struct matrix_launch work)
{
    unsigned band = blockIdx.x / work.parts_across;
    int64_t top = (int64_t)(band % work.parts_down) * work.part_height;
    int64_t left = (int64_t)(blockIdx.x % work.parts_across) * work.part_width;
    matrix_part part = {band / work.parts_down, top,
                        real_steps::least(top + work.part_height, work.step.height), left,
                        real_steps::least(left + work.part_width, work.step.width)};
    if (work.step.is_complex)
        complex_steps::run_part(&work.step, part);
    else
        real_steps::run_part(&work.step, part);
}

#endif
