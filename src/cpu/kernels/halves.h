/* The casts between float16 and float32, on processors that have instructions for them. */
#ifndef TENSQ_CPU_KERNELS_HALVES_H
#define TENSQ_CPU_KERNELS_HALVES_H

#include "scalar/cast.h"

#ifdef __F16C__
#include <immintrin.h>

/* The instructions keep a NaN's sign and payload, so each cast replaces the NaNs among its floats.
 */
#ifdef __AVX512F__
enum { HALVES_AT_ONCE = 16 };

SCALAR_INLINE __m512 without_payloads(__m512 x)
{
    return _mm512_mask_mov_ps(x, _mm512_cmp_ps_mask(x, x, _CMP_UNORD_Q),
                              _mm512_set1_ps(f32_from_bits(F32_QUIET_NAN)));
}

SCALAR_INLINE void halves_widen(float *out, const uint16_t *in)
{
    _mm512_storeu_ps(out, without_payloads(_mm512_cvtph_ps(_mm256_loadu_si256((const void *)in))));
}

/* Not 0 if a finite value became infinite. */
SCALAR_INLINE int halves_narrow(uint16_t *out, const float *in)
{
    __m512 x = _mm512_loadu_ps(in), size = _mm512_abs_ps(x);
    _mm256_storeu_si256((void *)out,
                        _mm512_cvtps_ph(without_payloads(x), _MM_FROUND_TO_NEAREST_INT));
    return _mm512_mask_cmp_ps_mask(
        _mm512_cmp_ps_mask(size, _mm512_set1_ps(OVERFLOW_FROM_f16), _CMP_GE_OQ), size,
        _mm512_set1_ps(INFINITY), _CMP_LT_OQ);
}
#else
enum { HALVES_AT_ONCE = 8 };

SCALAR_INLINE __m256 without_payloads(__m256 x)
{
    return _mm256_blendv_ps(x, _mm256_set1_ps(f32_from_bits(F32_QUIET_NAN)),
                            _mm256_cmp_ps(x, x, _CMP_UNORD_Q));
}

SCALAR_INLINE void halves_widen(float *out, const uint16_t *in)
{
    _mm256_storeu_ps(out, without_payloads(_mm256_cvtph_ps(_mm_loadu_si128((const void *)in))));
}

SCALAR_INLINE int halves_narrow(uint16_t *out, const float *in)
{
    __m256 x = _mm256_loadu_ps(in), size = _mm256_andnot_ps(_mm256_set1_ps(-0.0F), x);
    _mm_storeu_si128((void *)out, _mm256_cvtps_ph(without_payloads(x), _MM_FROUND_TO_NEAREST_INT));
    return _mm256_movemask_ps(
        _mm256_and_ps(_mm256_cmp_ps(size, _mm256_set1_ps(OVERFLOW_FROM_f16), _CMP_GE_OQ),
                      _mm256_cmp_ps(size, _mm256_set1_ps(INFINITY), _CMP_LT_OQ)));
}
#endif

/* Casts as many of the first elements as it can, and returns their number. */
SCALAR_INLINE size_t halves_cast(enum dtype to, enum dtype from, void *out, const void *in,
                                 size_t count, bool *overflowed)
{
    size_t i = 0;
    int overflows = 0;
    for (; to == DTYPE_F32 && from == DTYPE_F16 && i + HALVES_AT_ONCE <= count; i += HALVES_AT_ONCE)
        halves_widen((float *)out + i, (const uint16_t *)in + i);
    for (; to == DTYPE_F16 && from == DTYPE_F32 && i + HALVES_AT_ONCE <= count; i += HALVES_AT_ONCE)
        overflows |= halves_narrow((uint16_t *)out + i, (const float *)in + i);
    *overflowed = overflows != 0;
    return i;
}

#else
#define halves_cast(to, from, out, in, count, overflowed) 0
#endif

#endif
