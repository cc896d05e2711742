/* Transposing small blocks in registers, in the instruction set that is being compiled for.
 *
 * A register is one or more *slots* of 16 bytes. Shuffles are cheap within a slot, so each slot
 * turns a square of its own, and the loads or the stores put the squares side by side. `size` is
 * the bytes of an element, and is a constant wherever these are inlined. */
#ifndef TENSQ_CPU_KERNELS_TURN_H
#define TENSQ_CPU_KERNELS_TURN_H

#include "base/shuffle.h"
#include "scalar/bits.h"

enum { LANE_SIZE = 16 };

#ifdef __AVX2__
#include <immintrin.h>

#define LANE_AT(address) _mm_loadu_si128((const __m128i *)(address))
#define ZIP(prefix, half)                                    \
    (size == sizeof(uint8_t)    ? prefix##half##_epi8(a, b)  \
     : size == sizeof(uint16_t) ? prefix##half##_epi16(a, b) \
     : size == sizeof(uint32_t) ? prefix##half##_epi32(a, b) \
                                : prefix##half##_epi64(a, b))
#endif

#if defined(__AVX512F__)

typedef __m512i slots;

SCALAR_INLINE slots slots_load(const char *from, int64_t apart)
{
    slots all = _mm512_broadcast_i32x4(LANE_AT(from));
    all = _mm512_mask_broadcast_i32x4(all, 0x00f0, LANE_AT(from + apart));
    all = _mm512_mask_broadcast_i32x4(all, 0x0f00, LANE_AT(from + 2 * apart));
    return _mm512_mask_broadcast_i32x4(all, 0xf000, LANE_AT(from + 3 * apart));
}

SCALAR_INLINE void slots_store(char *to, int64_t apart, slots all)
{
    _mm_storeu_si128((__m128i *)to, _mm512_castsi512_si128(all));
    _mm_storeu_si128((__m128i *)(to + apart), _mm512_extracti32x4_epi32(all, 1));
    _mm_storeu_si128((__m128i *)(to + 2 * apart), _mm512_extracti32x4_epi32(all, 2));
    _mm_storeu_si128((__m128i *)(to + 3 * apart), _mm512_extracti32x4_epi32(all, 3));
}

SCALAR_INLINE slots slots_zip(size_t size, slots a, slots b, bool upper)
{
    return upper ? ZIP(_mm512_unpack, hi) : ZIP(_mm512_unpack, lo);
}

#elif defined(__AVX2__)

typedef __m256i slots;

SCALAR_INLINE slots slots_load(const char *from, int64_t apart)
{
    return _mm256_inserti128_si256(_mm256_castsi128_si256(LANE_AT(from)), LANE_AT(from + apart), 1);
}

SCALAR_INLINE void slots_store(char *to, int64_t apart, slots all)
{
    _mm_storeu_si128((__m128i *)to, _mm256_castsi256_si128(all));
    _mm_storeu_si128((__m128i *)(to + apart), _mm256_extracti128_si256(all, 1));
}

SCALAR_INLINE slots slots_zip(size_t size, slots a, slots b, bool upper)
{
    return upper ? ZIP(_mm256_unpack, hi) : ZIP(_mm256_unpack, lo);
}

#else

typedef uint8_t slots __attribute__((vector_size(LANE_SIZE)));
typedef uint16_t lanes16 __attribute__((vector_size(LANE_SIZE)));
typedef uint32_t lanes32 __attribute__((vector_size(LANE_SIZE)));
typedef uint64_t lanes64 __attribute__((vector_size(LANE_SIZE)));

SCALAR_INLINE slots slots_load(const char *from, __attribute__((unused)) int64_t apart)
{
    slots all;
    memcpy(&all, from, sizeof all);
    return all;
}

SCALAR_INLINE void slots_store(char *to, __attribute__((unused)) int64_t apart, slots all)
{
    memcpy(to, &all, sizeof all);
}

/* The places of `count` elements from number `i` on, each followed by its twin in the other. */
#define PAIRS_1(i, count) (i), (i) + (count)
#define PAIRS_2(i, count) PAIRS_1(i, count), PAIRS_1((i) + 1, count)
#define PAIRS_4(i, count) PAIRS_2(i, count), PAIRS_2((i) + 2, count)
#define PAIRS_8(i, count) PAIRS_4(i, count), PAIRS_4((i) + 4, count)
#define ZIP(type, half)                                                           \
    (slots)(upper ? SHUFFLE(type, (type)a, (type)b, PAIRS_##half(half, 2 * half)) \
                  : SHUFFLE(type, (type)a, (type)b, PAIRS_##half(0, 2 * half)))

SCALAR_INLINE slots slots_zip(size_t size, slots a, slots b, bool upper)
{
    return size == sizeof(uint8_t)    ? ZIP(slots, 8)
           : size == sizeof(uint16_t) ? ZIP(lanes16, 4)
           : size == sizeof(uint32_t) ? ZIP(lanes32, 2)
                                      : ZIP(lanes64, 1);
}

#endif

enum { LANE_COUNT = sizeof(slots) / LANE_SIZE };

/* How the squares of a block lie in the destination. */
enum turn_shape {
    TURN_WIDE,  /* side by side */
    TURN_TALL,  /* one above another */
    TURN_SQUARE /* there is only one */
};

/* The rows of the source and of the destination are `from_row` and `to_row` bytes apart. */
SCALAR_INLINE void turn_block(size_t size, enum turn_shape shape, char *to, int64_t to_row,
                              const char *from, int64_t from_row)
{
    const int side = LANE_SIZE / (int)size;
    slots rows[LANE_SIZE], zipped[LANE_SIZE];
#pragma GCC unroll 16
    for (int i = 0; i < side; i++) {
        if (shape == TURN_TALL)
            memcpy(&rows[i], from + i * from_row, sizeof(slots));
        else
            rows[i] = slots_load(from + i * from_row, shape == TURN_WIDE ? side * from_row : 0);
    }
#pragma GCC unroll 4
    for (int pass = 0; pass < __builtin_ctz((unsigned)side); pass++) {
#pragma GCC unroll 16
        for (int i = 0; i < side; i++)
            zipped[i] = slots_zip(size, rows[i / 2], rows[(i + side) / 2], i % 2);
#pragma GCC unroll 16
        for (int i = 0; i < side; i++)
            rows[i] = zipped[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < side; i++) {
        if (shape == TURN_TALL)
            slots_store(to + i * to_row, side * to_row, rows[i]);
        else
            memcpy(to + i * to_row, &rows[i], shape == TURN_WIDE ? sizeof(slots) : LANE_SIZE);
    }
}

#endif
