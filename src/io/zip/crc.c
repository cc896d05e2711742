/* The libdeflate of Debian 12 multiplies 128 bits at a time, which takes longer than reading the
 * file. So with wider instructions a long run is first folded into one short block with the same
 * CRC. */
#include "io/zip/crc.h"

#include <libdeflate.h>
#include <zlib.h>

#ifdef __x86_64__
#include <immintrin.h>

enum { LANES = 8, FOLDED_SIZE = LANES * sizeof(__m256i) };

/* Takes whole blocks, and gives their CRC. */
__attribute__((target("avx2,vpclmulqdq"))) static uint32_t fold_blocks(const char *bytes,
                                                                       size_t size)
{
    /* x^(2048 + 32) and x^(2048 - 32) modulo the polynomial, reflected, which move a lane one block
     * on. */
    const __m256i factors = _mm256_broadcastsi128_si256(_mm_set_epi64x(0x1322d1430, 0x11542778a));
    __m256i lanes[LANES] = {_mm256_set_epi64x(0, 0, 0, UINT32_MAX)};
    for (size_t at = 0; at < size; at += FOLDED_SIZE) {
#pragma GCC unroll 8
        for (int i = 0; i < LANES; i++) {
            if (at > 0)
                lanes[i] = _mm256_clmulepi64_epi128(lanes[i], factors, 0) ^
                           _mm256_clmulepi64_epi128(lanes[i], factors, 0x11);
            lanes[i] ^= _mm256_loadu_si256((const __m256i *)(bytes + at) + i);
        }
    }
    return libdeflate_crc32(UINT32_MAX, lanes, sizeof lanes);
}
#endif

uint32_t crc_share(const void *bytes, size_t size, int64_t following)
{
    size_t folded = 0;
    uint32_t crc = 0;
#ifdef __x86_64__
    if (size >= FOLDED_SIZE && __builtin_cpu_supports("avx2") &&
        __builtin_cpu_supports("vpclmulqdq"))
        crc = fold_blocks(bytes, folded = size - size % FOLDED_SIZE);
#endif
    crc = size > folded ? libdeflate_crc32(crc, (const char *)bytes + folded, size - folded) : crc;
    return (uint32_t)crc32_combine(crc, 0, following);
}
