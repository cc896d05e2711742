/* The ground under src/scalar: how its functions are declared, and floats seen as bits.
 *
 * Everything in this folder is compiled as C for each instruction set and as CUDA C++, and must
 * give the same bits on all. So it keeps to the subset of both languages, and calls nothing from
 * the C library but the operations that IEEE 754 defines exactly. */
#ifndef TENSQ_SCALAR_BITS_H
#define TENSQ_SCALAR_BITS_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* SCALAR_INLINE is for code that must dissolve into a vectorised loop; SCALAR_RARE for the long
 * paths that few elements take. */
#ifdef __CUDACC__
#define SCALAR_INLINE static __host__ __device__ __forceinline__
#define SCALAR_RARE static __host__ __device__ __noinline__ __attribute__((unused))
#else
#define SCALAR_INLINE static inline __attribute__((always_inline, unused))
#define SCALAR_RARE static __attribute__((noinline, unused))
#endif

#define F32_SIGN UINT32_C(0x80000000)
#define F32_INFINITY UINT32_C(0x7f800000)
#define F32_QUIET_NAN UINT32_C(0x7fc00000)
#define F64_SIGN UINT64_C(0x8000000000000000)
#define F64_INFINITY UINT64_C(0x7ff0000000000000)
#define F64_QUIET_NAN UINT64_C(0x7ff8000000000000)

enum { F32_FRACTION_BITS = 23, F32_BIAS = 127, F64_FRACTION_BITS = 52, F64_BIAS = 1023 };

/* The working form of both complex dtypes: complex64 is widened, and rounded once at the end. */
struct complex128 {
    double re, im;
};

SCALAR_INLINE uint32_t f32_to_bits(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

SCALAR_INLINE float f32_from_bits(uint32_t bits)
{
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

SCALAR_INLINE uint64_t f64_to_bits(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

SCALAR_INLINE double f64_from_bits(uint64_t bits)
{
    double x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Processors disagree on the sign and payload of a NaN, so every computed one is replaced. */
SCALAR_INLINE float f32_canonical(float x)
{
    return x == x ? x : f32_from_bits(F32_QUIET_NAN);
}

SCALAR_INLINE double f64_canonical(double x)
{
    return x == x ? x : f64_from_bits(F64_QUIET_NAN);
}

#endif
