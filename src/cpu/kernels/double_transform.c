/* The transform in double precision. */
#include "cpu/numeric_kernels.h"

typedef double real;
typedef int64_t word;
#include "cpu/kernels/signals.h"

void KERNEL_TABLE(double_transform)(const struct transform_job *job)
{
    transform_signals(job);
}
