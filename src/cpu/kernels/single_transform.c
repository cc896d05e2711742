/* The transform in single precision. */
#include "cpu/numeric_kernels.h"

typedef float real;
typedef int32_t word;
#include "cpu/kernels/signals.h"

void KERNEL_TABLE(single_transform)(const struct transform_job *job)
{
    transform_signals(job);
}
