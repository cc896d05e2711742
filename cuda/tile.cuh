/* A block's tile of the plane, and its values in shared memory. See bytecode/launch.h. */
#ifndef TENSQ_CUDA_TILE_CUH
#define TENSQ_CUDA_TILE_CUH

#include "bytecode/launch.h"

extern __shared__ __align__(16) unsigned char arena[];

/* The routines stay out of line: inlined into one switch they take minutes to compile. */
#define ROUTINE static __device__ __noinline__
#define INLINE static __device__ __forceinline__

/* Gives the block's threads the items below `count` in turn. */
#define FOR_EACH_ITEM(item, count) \
    for (unsigned item = threadIdx.x; item < (count); item += blockDim.x)

struct tile {
    unsigned row, column, height, width;
};

/* Neighbouring elements, moved by as few instructions as their size allows. */
template <class T, unsigned N>
struct alignas(sizeof(T) * N < PACK_SIZE ? sizeof(T) * N : size_t{PACK_SIZE}) pack {
    T at[N];
};

using full_pack = pack<uint64_t, PACK_SIZE / sizeof(uint64_t)>;

template <class T> INLINE T *value_at(unsigned offset)
{
    return reinterpret_cast<T *>(arena + offset);
}

INLINE unsigned left_after(unsigned length, unsigned done)
{
    return done < length ? length - done : 0;
}

/* Division by multiplying: exact while dividend times divisor is below 2^31, as within a tile. */
struct divisor {
    unsigned value, inverse;
};

INLINE divisor divisor_of(unsigned value)
{
    return {value, ((1U << 31) + value - 1) / value};
}

INLINE unsigned divide(unsigned dividend, divisor by)
{
    return __umulhi(2 * dividend, by.inverse);
}

#endif
