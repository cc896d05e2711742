/* A team, as base/team.h describes it, of the threads of a block. Their number is a multiple of a
 * warp's. */
#ifndef TENSQ_CUDA_TEAM_CUH
#define TENSQ_CUDA_TEAM_CUH

#include "tile.cuh"

#define TEAM_INLINE INLINE
#define TEAM_ROUTINE ROUTINE
#define TEAM_UNROLLED _Pragma("unroll")

enum { LINE_WIDTH = 32, STRIP = 1 };

constexpr unsigned WHOLE_LINE = ~0U;

#define FOR_TEAM(i, first, end) \
    for (int64_t i = (first) + (int64_t)threadIdx.x; i < (end); i += blockDim.x)
#define FOR_LINES(i, first, end) \
    for (int64_t i = (first) + threadIdx.x / LINE_WIDTH; i < (end); i += blockDim.x / LINE_WIDTH)
#define FOR_ALONG(i, first, end) for (int64_t i = (first) + line_slot(); i < (end); i += LINE_WIDTH)
#define FOR_PLACES(i, j, height, width)                                                     \
    for (int item = (int)threadIdx.x, i = item / (width), j = item % (width); i < (height); \
         item += (int)blockDim.x, i = item / (width), j = item % (width))
#define FOR_STRIPS FOR_TEAM
#define FOR_STRIP(i, count) TEAM_UNROLLED for (int i = 0; i < STRIP; i++) if (i < (count))

INLINE void team_sync()
{
    __syncthreads();
}

INLINE bool team_leads()
{
    return threadIdx.x == 0;
}

INLINE void team_note(int32_t *place, int32_t value)
{
    *place = value;
}

INLINE int64_t line_slot()
{
    return threadIdx.x % LINE_WIDTH;
}

INLINE int64_t line_most(int64_t value)
{
    for (int half = LINE_WIDTH / 2; half > 0; half /= 2) {
        int64_t other = __shfl_xor_sync(WHOLE_LINE, (long long)value, half);
        value = other > value ? other : value;
    }
    return value;
}

INLINE double line_first(double value)
{
    return __shfl_sync(WHOLE_LINE, value, 0);
}

INLINE double line_total(const double *chains)
{
    double total = *chains;
    for (int half = LINE_WIDTH / 2; half > 0; half /= 2)
        total += __shfl_xor_sync(WHOLE_LINE, total, half);
    return total;
}

#endif
