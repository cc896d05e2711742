/* The part of CUDA C++ that the kernels use, for a host compiler. It is included ahead of every
 * kernel source. What is missing here fails to compile, so no kernel can use it untested. */
#ifndef TENSQ_DOUBLE_CUDA_ON_HOST_H
#define TENSQ_DOUBLE_CUDA_ON_HOST_H

#include <string.h>

#include "device.h"

#define __global__
#define __device__
#define __grid_constant__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))
/* Forcing would multiply the time to compile, and changes no result. */
#define __forceinline__ inline
#define __noinline__ __attribute__((noinline))

/* These turn `extern __shared__ unsigned char arena[]` into a declaration of device_shared. */
#define __shared__ __thread
#define arena (*device_shared)

#define DEVICE_QUOTE(text) #text
#define DEVICE_SITE_AT(line) __FILE__ ":" DEVICE_QUOTE(line)
#define DEVICE_SITE DEVICE_SITE_AT(__LINE__)

#define __syncthreads() device_barrier(DEVICE_SITE)

static inline unsigned atomicOr(unsigned *word, unsigned bits)
{
    return __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}

static inline unsigned long long atomicAdd(unsigned long long *word, unsigned long long step)
{
    return __atomic_fetch_add(word, step, __ATOMIC_RELAXED);
}

static inline unsigned __umulhi(unsigned a, unsigned b)
{
    return (unsigned)((uint64_t)a * b >> 32);
}

static inline unsigned device_lane()
{
    return threadIdx.x % WARP_SIZE;
}

/* A thread that names a lane outside the warp keeps its own value. */
template <typename T>
static T device_exchange(const char *site, unsigned mask, T value, unsigned lane)
{
    static_assert(sizeof value <= sizeof(uint64_t), "a shuffle moves at most eight bytes");
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof value);
    bits = device_shuffle(site, mask, bits, lane < WARP_SIZE ? lane : device_lane());
    memcpy(&value, &bits, sizeof value);
    return value;
}

#define __shfl_sync(mask, value, lane) \
    device_exchange(DEVICE_SITE, mask, value, (unsigned)(lane) % WARP_SIZE)
#define __shfl_down_sync(mask, value, delta) \
    device_exchange(DEVICE_SITE, mask, value, device_lane() + (unsigned)(delta) % WARP_SIZE)
#define __shfl_up_sync(mask, value, delta) \
    device_exchange(DEVICE_SITE, mask, value, device_lane() - (unsigned)(delta) % WARP_SIZE)
#define __shfl_xor_sync(mask, value, bits) \
    device_exchange(DEVICE_SITE, mask, value, device_lane() ^ (unsigned)(bits) % WARP_SIZE)

#endif
