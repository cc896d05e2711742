/* The steps of factorisations on complex matrices. */
#include "base/team.h"
#include "cpu/numeric_kernels.h"
#include "scalar/math/floats.h"

#define NUMBER_IS_COMPLEX 1
#include "matrix/steps/all.h"

void KERNEL_TABLE(complex_steps)(const struct matrix_step *step, struct matrix_part part,
                                 int64_t end)
{
    for (; part.matrix < end; part.matrix++)
        run_part(step, part);
}
