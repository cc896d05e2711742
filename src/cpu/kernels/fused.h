/* The vectors of the instruction set that is being compiled for, and their fused multiply-add. */
#ifndef TENSQ_CPU_KERNELS_FUSED_H
#define TENSQ_CPU_KERNELS_FUSED_H

#include "scalar/product.h"

#define SLOTS(T) (VECTOR_SIZE / (int)sizeof(scalar_##T))

/* FUSE_T(a, b, sum) adds the number `a` times the vector `b` to the vector `sum`.
 * FUSE_VECTORS_T, which only the wider sets have, takes a vector for `a`. */
#if defined(__AVX512F__)
#include <immintrin.h>
enum { VECTOR_SIZE = 64, VECTOR_REGISTERS = 32 };
#define FUSE_VECTORS_f32(a, b, sum) (sum) = _mm512_fmadd_ps(a, b, sum)
#define FUSE_VECTORS_f64(a, b, sum) (sum) = _mm512_fmadd_pd(a, b, sum)
#define FUSE_f32(a, b, sum) FUSE_VECTORS_f32(_mm512_set1_ps(a), b, sum)
#define FUSE_f64(a, b, sum) FUSE_VECTORS_f64(_mm512_set1_pd(a), b, sum)
#elif defined(__FMA__)
#include <immintrin.h>
enum { VECTOR_SIZE = 32, VECTOR_REGISTERS = 16 };
#define FUSE_VECTORS_f32(a, b, sum) (sum) = _mm256_fmadd_ps(a, b, sum)
#define FUSE_VECTORS_f64(a, b, sum) (sum) = _mm256_fmadd_pd(a, b, sum)
#define FUSE_f32(a, b, sum) FUSE_VECTORS_f32(_mm256_set1_ps(a), b, sum)
#define FUSE_f64(a, b, sum) FUSE_VECTORS_f64(_mm256_set1_pd(a), b, sum)
#else
enum { VECTOR_SIZE = 16, VECTOR_REGISTERS = 16 };
#define FUSE_SLOTS(T, a, b, sum)                \
    for (int slot = 0; slot < SLOTS(T); slot++) \
    (sum)[slot] = product_step_##T((sum)[slot], a, (b)[slot])
#define FUSE_f32(a, b, sum) FUSE_SLOTS(f32, a, b, sum)
#define FUSE_f64(a, b, sum) FUSE_SLOTS(f64, a, b, sum)
#endif

#endif
