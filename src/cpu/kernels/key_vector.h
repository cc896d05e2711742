/* A register of sort keys, in the instruction set that is being compiled for. `size` is the bytes
 * of a key, 4 or 8, and is a constant wherever these are inlined.
 *
 *   vector_load      `count` keys, which may be more or fewer than fit; the rest are the highest
 *   vector_store     the first `count`, likewise
 *   vector_order     leaves the lower key of each slot in `low`, and the higher in `high`
 *   vector_swap      exchanges each slot i with slot i ^ `apart`
 *   vector_exchange  the same only where that puts the pair in order; `upper` is apart's top bit
 *   vector_below     a bit for each slot whose key is below the pivot's
 *   vector_split     puts those slots first, in their order, and stores the whole register twice:
 *                    from `front` on, and so that it ends at `back` */
#ifndef TENSQ_CPU_KERNELS_KEY_VECTOR_H
#define TENSQ_CPU_KERNELS_KEY_VECTOR_H

#include "base/sizes.h"
#include "scalar/bits.h"

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define KEYS_ARE_WIDE (size == sizeof(int64_t))

SCALAR_INLINE int64_t key_at(const void *keys, size_t index, size_t size)
{
    return KEYS_ARE_WIDE ? ((const int64_t *)keys)[index] : ((const int32_t *)keys)[index];
}

SCALAR_INLINE void key_put(void *keys, size_t index, int64_t key, size_t size)
{
    if (KEYS_ARE_WIDE)
        ((int64_t *)keys)[index] = key;
    else
        ((int32_t *)keys)[index] = (int32_t)key;
}

SCALAR_INLINE int64_t key_highest(size_t size)
{
    return KEYS_ARE_WIDE ? INT64_MAX : INT32_MAX;
}

#if defined(__AVX512F__)

typedef __m512i key_vector;
#define VECTOR_SLOTS (sizeof(key_vector) / size)

SCALAR_INLINE key_vector vector_of(int64_t key, size_t size)
{
    return KEYS_ARE_WIDE ? _mm512_set1_epi64(key) : _mm512_set1_epi32((int32_t)key);
}

/* The masks and slot numbers below count in words of four bytes. */
SCALAR_INLINE __mmask16 first_words(int64_t count, size_t size)
{
    return (__mmask16)((1U << size_clamp(count, 0, (int64_t)VECTOR_SLOTS) * (1 + KEYS_ARE_WIDE)) -
                       1);
}

SCALAR_INLINE key_vector word_numbers(void)
{
    return _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

SCALAR_INLINE key_vector vector_load(const void *keys, int64_t count, size_t size)
{
    return _mm512_mask_loadu_epi32(vector_of(key_highest(size), size), first_words(count, size),
                                   keys);
}

SCALAR_INLINE void vector_store(void *keys, key_vector v, int64_t count, size_t size)
{
    _mm512_mask_storeu_epi32(keys, first_words(count, size), v);
}

SCALAR_INLINE key_vector vector_lower(key_vector a, key_vector b, size_t size)
{
    return KEYS_ARE_WIDE ? _mm512_min_epi64(a, b) : _mm512_min_epi32(a, b);
}

/* The higher of two is the exclusive or of both and the lower, which more ports can compute. */
enum { EXCLUSIVE_OR_OF_THREE = 0x96 };

SCALAR_INLINE void vector_order(key_vector *low, key_vector *high, size_t size)
{
    key_vector lower = vector_lower(*low, *high, size);
    *high = _mm512_ternarylogic_epi32(*high, *low, lower, EXCLUSIVE_OR_OF_THREE);
    *low = lower;
}

SCALAR_INLINE key_vector vector_swap(key_vector v, unsigned apart, size_t size)
{
    key_vector words = _mm512_set1_epi32((int)(apart << KEYS_ARE_WIDE));
    return _mm512_permutexvar_epi32(word_numbers() ^ words, v);
}

SCALAR_INLINE key_vector vector_exchange(key_vector v, unsigned apart, unsigned upper, size_t size)
{
    static const __mmask16 words_with_bit[] = {
        [1] = 0xaaaa, [2] = 0xcccc, [4] = 0xf0f0, [8] = 0xff00};
    key_vector other = vector_swap(v, apart, size);
    return _mm512_mask_ternarylogic_epi32(vector_lower(v, other, size),
                                          words_with_bit[upper << KEYS_ARE_WIDE], v, other,
                                          EXCLUSIVE_OR_OF_THREE);
}

SCALAR_INLINE unsigned vector_below(key_vector v, key_vector pivot, size_t size)
{
    return KEYS_ARE_WIDE ? _mm512_cmplt_epi64_mask(v, pivot) : _mm512_cmplt_epi32_mask(v, pivot);
}

/* Compressing straight to memory is very slow on some processors, and so are masked stores.
 * One that fills with zeros waits, on AMD's, for whatever its register held before. */
SCALAR_INLINE void vector_split(key_vector v, unsigned below, char *front, char *back, size_t size)
{
    key_vector rest = KEYS_ARE_WIDE
                          ? _mm512_mask_compress_epi64(v, _knot_mask8((__mmask8)below), v)
                          : _mm512_mask_compress_epi32(v, _knot_mask16((__mmask16)below), v);
    rest = vector_swap(rest, (unsigned)VECTOR_SLOTS - 1, size);
    v = KEYS_ARE_WIDE ? _mm512_mask_compress_epi64(rest, (__mmask8)below, v)
                      : _mm512_mask_compress_epi32(rest, (__mmask16)below, v);
    _mm512_storeu_si512(front, v);
    _mm512_storeu_si512(back - sizeof v, v);
}

#elif defined(__AVX2__)

typedef __m256i key_vector;
#define VECTOR_SLOTS (sizeof(key_vector) / size)

SCALAR_INLINE key_vector vector_of(int64_t key, size_t size)
{
    return KEYS_ARE_WIDE ? _mm256_set1_epi64x(key) : _mm256_set1_epi32((int32_t)key);
}

/* The masks and slot numbers below count in words of four bytes. */
SCALAR_INLINE key_vector word_numbers(void)
{
    return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
}

SCALAR_INLINE key_vector first_words(int64_t count, size_t size)
{
    return _mm256_cmpgt_epi32(_mm256_set1_epi32((int)count * (1 + KEYS_ARE_WIDE)), word_numbers());
}

SCALAR_INLINE key_vector vector_load(const void *keys, int64_t count, size_t size)
{
    if (count >= (int64_t)VECTOR_SLOTS)
        return _mm256_loadu_si256(keys);
    key_vector words = first_words(count, size);
    return _mm256_maskload_epi32(keys, words) | (vector_of(key_highest(size), size) & ~words);
}

SCALAR_INLINE void vector_store(void *keys, key_vector v, int64_t count, size_t size)
{
    if (count >= (int64_t)VECTOR_SLOTS)
        _mm256_storeu_si256(keys, v);
    else if (count > 0)
        _mm256_maskstore_epi32(keys, first_words(count, size), v);
}

SCALAR_INLINE key_vector vector_above(key_vector a, key_vector b, size_t size)
{
    return KEYS_ARE_WIDE ? _mm256_cmpgt_epi64(a, b) : _mm256_cmpgt_epi32(a, b);
}

SCALAR_INLINE void vector_order(key_vector *low, key_vector *high, size_t size)
{
    key_vector a = *low, b = *high, change = vector_above(a, b, size) & (a ^ b);
    *low = KEYS_ARE_WIDE ? _mm256_xor_si256(a, change) : _mm256_min_epi32(a, b);
    *high = KEYS_ARE_WIDE ? _mm256_xor_si256(b, change) : _mm256_max_epi32(a, b);
}

SCALAR_INLINE key_vector vector_swap(key_vector v, unsigned apart, size_t size)
{
    key_vector words = _mm256_set1_epi32((int)(apart << KEYS_ARE_WIDE));
    return _mm256_permutevar8x32_epi32(v, word_numbers() ^ words);
}

SCALAR_INLINE key_vector vector_exchange(key_vector v, unsigned apart, unsigned upper, size_t size)
{
    key_vector other = vector_swap(v, apart, size);
    vector_order(&v, &other, size);
    upper <<= KEYS_ARE_WIDE;
    return upper == 1   ? _mm256_blend_epi32(v, other, 0xaa)
           : upper == 2 ? _mm256_blend_epi32(v, other, 0xcc)
                        : _mm256_blend_epi32(v, other, 0xf0);
}

SCALAR_INLINE unsigned vector_below(key_vector v, key_vector pivot, size_t size)
{
    key_vector below = vector_above(pivot, v, size);
    return (unsigned)(KEYS_ARE_WIDE ? _mm256_movemask_pd(_mm256_castsi256_pd(below))
                                    : _mm256_movemask_ps(_mm256_castsi256_ps(below)));
}

/* For a mask of words: their numbers, four bits each, those in the mask before the others. */
/* clang-format off */
#define MOVE_WORD(m, i) ((uint32_t)(i) << 4 * ((m) >> (i) & 1 ? __builtin_popcount((m) % (1 << (i))) \
                                                             : (i) + __builtin_popcount((m) >> (i))))
#define MOVES_1(m) MOVE_WORD(m, 1) | MOVE_WORD(m, 2) | MOVE_WORD(m, 3) | MOVE_WORD(m, 4) | \
                   MOVE_WORD(m, 5) | MOVE_WORD(m, 6) | MOVE_WORD(m, 7),
#define MOVES_4(m) MOVES_1(m) MOVES_1((m) + 1) MOVES_1((m) + 2) MOVES_1((m) + 3)
#define MOVES_16(m) MOVES_4(m) MOVES_4((m) + 4) MOVES_4((m) + 8) MOVES_4((m) + 12)
#define MOVES_64(m) MOVES_16(m) MOVES_16((m) + 16) MOVES_16((m) + 32) MOVES_16((m) + 48)
/* clang-format on */

SCALAR_INLINE void vector_split(key_vector v, unsigned below, char *front, char *back, size_t size)
{
    static const uint32_t moves[] = {MOVES_64(0) MOVES_64(64) MOVES_64(128) MOVES_64(192)};
    static const uint8_t words_of_slots[] = {0x00, 0x03, 0x0c, 0x0f, 0x30, 0x33, 0x3c, 0x3f,
                                             0xc0, 0xc3, 0xcc, 0xcf, 0xf0, 0xf3, 0xfc, 0xff};
    key_vector all = _mm256_set1_epi32((int)moves[KEYS_ARE_WIDE ? words_of_slots[below] : below]);
    v = _mm256_permutevar8x32_epi32(v,
                                    _mm256_srlv_epi32(all, _mm256_slli_epi32(word_numbers(), 2)));
    memcpy(front, &v, sizeof v);
    memcpy(back - sizeof v, &v, sizeof v);
}

#else

typedef int64_t key_vector;
#define VECTOR_SLOTS ((size_t)1)

SCALAR_INLINE key_vector vector_of(int64_t key, size_t size)
{
    (void)size;
    return key;
}

SCALAR_INLINE key_vector vector_load(const void *keys, int64_t count, size_t size)
{
    return count > 0 ? key_at(keys, 0, size) : key_highest(size);
}

SCALAR_INLINE void vector_store(void *keys, key_vector v, int64_t count, size_t size)
{
    if (count > 0)
        key_put(keys, 0, v, size);
}

SCALAR_INLINE void vector_order(key_vector *low, key_vector *high, size_t size)
{
    (void)size;
    key_vector lower = size_min(*low, *high);
    *high ^= *low ^ lower;
    *low = lower;
}

#define vector_swap(v, apart, size) (v)
#define vector_exchange(v, apart, upper, size) (v)
#define vector_below(v, pivot, size) ((unsigned)((v) < (pivot)))

SCALAR_INLINE void vector_split(key_vector v, unsigned below, char *front, char *back, size_t size)
{
    (void)below;
    key_put(front, 0, v, size);
    key_put(back - size, 0, v, size);
}

#endif

/* A bit for each slot, from as many bools. */
SCALAR_INLINE unsigned vector_truths(const uint8_t *truths, size_t size)
{
#ifdef __AVX2__
    __m128i bytes = _mm_setzero_si128();
    memcpy(&bytes, truths, VECTOR_SLOTS);
    return (unsigned)_mm_movemask_epi8(_mm_slli_epi16(bytes, 7));
#else
    (void)size;
    return *truths;
#endif
}

/* The bits set in what vector_below gave. The baseline has no instruction to count them. */
#define VECTOR_COUNT(below) \
    (VECTOR_SLOTS == 1 ? (size_t)(below) : (size_t)__builtin_popcount(below))

#endif
