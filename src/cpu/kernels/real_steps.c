/* The steps of factorisations on real matrices. */
#include "base/team.h"
#include "cpu/numeric_kernels.h"
#include "scalar/math/floats.h"

#define NUMBER_IS_COMPLEX 0
#include "matrix/steps/all.h"

void KERNEL_TABLE(real_steps)(const struct matrix_step *step, struct matrix_part part, int64_t end)
{
    for (; part.matrix < end; part.matrix++)
        run_part(step, part);
}

const struct numeric_kernels KERNEL_TABLE(numeric_kernels) = {
    {KERNEL_TABLE(real_steps), KERNEL_TABLE(complex_steps)},
    KERNEL_TABLE(packed_multiply),
    {KERNEL_TABLE(double_transform), KERNEL_TABLE(single_transform)}};
