/* What the jobs of tensq_apply share: arrays, lists, and values of any real dtype. */
#ifndef TENSQ_CUDA_BATCH_CUH
#define TENSQ_CUDA_BATCH_CUH

#include "bytecode/core.h"
#include "scalar/cast.h"
#include "tile.cuh"

template <class T> INLINE T *array_at(uint64_t address)
{
    return reinterpret_cast<T *>(address);
}

INLINE int64_t least_of(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

struct list_range {
    int64_t first, length;
};

INLINE list_range list_of(const batch_launch &work, int64_t list)
{
    const int64_t *offsets = array_at<int64_t>(work.offsets);
    return {offsets[list] - offsets[0], offsets[list + 1] - offsets[list]};
}

/* The list that holds an element. */
INLINE int64_t owner_of(const batch_launch &work, int64_t element)
{
    const int64_t *offsets = array_at<int64_t>(work.offsets);
    int64_t low = 0, high = work.lists;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        (offsets[middle] - offsets[0] <= element ? low : high) = middle;
    }
    return low;
}

/* clang-format off */
#define WIDENED_CASE(unused, T) case DTYPE_OF_##T: return (WIDE)array_at<scalar_##T>(array)[i];
#define WIDENED_HALF_CASE(unused, T) case DTYPE_OF_##T: return (WIDE)T##_to_f32(array_at<scalar_##T>(array)[i]);

/* Element i of an array of a real dtype, as a type that holds its value, or to which it promotes. */
template <class WIDE> INLINE WIDE widened(uint64_t array, uint32_t stored, int64_t i)
{
    switch (stored) { EACH_REAL(WIDENED_CASE, _) EACH_HALF(WIDENED_HALF_CASE, _) default: return 0; }
}
/* clang-format on */

#endif
