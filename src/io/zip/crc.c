/* The libdeflate of Debian 12 multiplies 128 bits at a time, which takes longer than reading the
 * file. So with wider instructions a long run is first folded into one short block with the same
 * CRC. */
#include "io/zip/crc.h"

#include <libdeflate.h>
#include <string.h>
#include <zlib.h>

#include "base/foresee.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { FOLDED_SIZE = 256 };

/* Defines a function that takes whole blocks, and gives their CRC. The factors are x^(2048 + 32)
 * and x^(2048 - 32) modulo the polynomial, reflected, which move 128 bits one block on. */
/* clang-format off */
#define DEFINE_FOLD(BITS, features, broadcast)                                       \
    __attribute__((target(features))) static uint32_t fold_by_##BITS(const char *bytes, size_t size) { \
        const __m##BITS##i factors = broadcast(_mm_set_epi64x(0x1322d1430, 0x11542778a)); \
        __m##BITS##i lanes[FOLDED_SIZE / sizeof factors] = {{UINT32_MAX}}, next;     \
        for (size_t at = 0; at < size; at += FOLDED_SIZE) {                          \
            foresee(bytes + at, FOLDED_SIZE);                                        \
            _Pragma("GCC unroll 8") for (size_t i = 0; i < FOLDED_SIZE / sizeof next; i++) { \
                if (at > 0)                                                          \
                    lanes[i] = _mm##BITS##_clmulepi64_epi128(lanes[i], factors, 0) ^ \
                               _mm##BITS##_clmulepi64_epi128(lanes[i], factors, 0x11); \
                memcpy(&next, bytes + at + i * sizeof next, sizeof next);            \
                lanes[i] ^= next;                                                    \
            }                                                                        \
        }                                                                            \
        return libdeflate_crc32(UINT32_MAX, lanes, sizeof lanes);                    \
    }

DEFINE_FOLD(256, "avx2,vpclmulqdq", _mm256_broadcastsi128_si256)
DEFINE_FOLD(512, "avx512f,vpclmulqdq", _mm512_broadcast_i32x4)
/* clang-format on */
#endif

uint32_t crc_share(const void *bytes, size_t size, int64_t following)
{
    size_t folded = 0;
    uint32_t crc = 0;
#ifdef __x86_64__
    if (size >= FOLDED_SIZE && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("vpclmulqdq"))
        crc = (__builtin_cpu_supports("avx512f") ? fold_by_512 : fold_by_256)(
            bytes, folded = size - size % FOLDED_SIZE);
#endif
    crc = size > folded ? libdeflate_crc32(crc, (const char *)bytes + folded, size - folded) : crc;
    return (uint32_t)crc32_combine(crc, 0, following);
}
