/* LZF, the byte shuffle and two checksums. */
#include "io/chunks/filters.h"

#include <endian.h>
#include <limits.h>
#include <string.h>

#include "base/shuffle.h"
#include "scalar/bits.h"

/* A control byte is the length of a literal run, or the length and high offset of a match. */
enum { LZF_LITERAL_END = 32, LZF_LENGTH_SHIFT = 5, LZF_LONG = 7, LZF_MATCH_MIN = 2 };

bool filter_unlzf(const char *name, struct block from, struct block *to, struct error *err)
{
    const uint8_t *at = (const uint8_t *)from.bytes, *end = at + from.size;
    size_t size = 0;
    while (at < end) {
        size_t control = *at, length = control >> LZF_LENGTH_SHIFT, left = (size_t)(end - at) - 1;
        if (control < LZF_LITERAL_END) {
            if (++control > left || control > to->size - size)
                break;
            memcpy(to->bytes + size, at + 1, control);
            at += 1 + control;
            size += control;
            continue;
        }
        size_t more = length == LZF_LONG ? 2 : 1;
        if (more > left)
            break;
        size_t distance = (control % LZF_LITERAL_END << CHAR_BIT) + at[more] + 1;
        length += LZF_MATCH_MIN + (length == LZF_LONG ? at[1] : 0);
        if (distance > size || length > to->size - size)
            break;
        for (at += 1 + more; length > 0; length--, size++)
            to->bytes[size] = to->bytes[size - distance];
    }
    to->size = size;
    return at == end || error_set(err, "%s: corrupt: the LZF data of a chunk fails", name);
}

typedef uint8_t octets __attribute__((vector_size(16)));

/* Zipping the first half of the planes with the second, once for each bit of their number, puts
 * each element's bytes together. Returns how many elements it has done. */
SCALAR_INLINE size_t zip_planes(const char *from, size_t count, size_t planes, char *to)
{
    size_t done = 0;
    for (; done + sizeof(octets) <= count; done += sizeof(octets)) {
        octets v[sizeof(double)], zipped[sizeof(double)];
#pragma GCC unroll 8
        for (size_t i = 0; i < planes; i++)
            memcpy(&v[i], from + i * count + done, sizeof *v);
#pragma GCC unroll 3
        for (size_t round = 1; round < planes; round *= 2) {
#pragma GCC unroll 4
            for (size_t i = 0; i < planes / 2; i++) {
                octets a = v[i], b = v[i + planes / 2];
                zipped[2 * i] =
                    SHUFFLE(octets, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
                zipped[2 * i + 1] = SHUFFLE(octets, a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13,
                                            29, 14, 30, 15, 31);
            }
            memcpy(v, zipped, planes * sizeof *v);
        }
        memcpy(to + done * planes, v, planes * sizeof *v);
    }
    return done;
}

void filter_unshuffle(struct block from, size_t element_size, char *to)
{
    size_t count = from.size / element_size;
    size_t done =
        element_size == sizeof(uint16_t) ? zip_planes(from.bytes, count, sizeof(uint16_t), to)
        : element_size == sizeof(float)  ? zip_planes(from.bytes, count, sizeof(float), to)
        : element_size == sizeof(double) ? zip_planes(from.bytes, count, sizeof(double), to)
                                         : 0;
    for (size_t i = done; i < count; i++)
        for (size_t plane = 0; plane < element_size; plane++)
            to[i * element_size + plane] = from.bytes[plane * count + i];
    memcpy(to + count * element_size, from.bytes + count * element_size, from.size % element_size);
}

static uint32_t stated_checksum(struct block block)
{
    uint32_t checksum;
    memcpy(&checksum, block.bytes + block.size, sizeof checksum);
    return le32toh(checksum);
}

/* Modulo 65535, with that in place of 0 for any sum but 0 itself. */
static uint64_t fold(uint64_t sum)
{
    return sum == 0 ? 0 : (sum - 1) % UINT16_MAX + 1;
}

bool filter_matches_fletcher32(struct block block)
{
    enum { FOLD_EVERY = 1 << 16, HALF_BITS = 16 };
    const uint8_t *bytes = (const uint8_t *)block.bytes;
    uint64_t low = 0, high = 0;
    for (size_t i = 0; i < block.size; i += 2) {
        high += low += (uint64_t)bytes[i] << CHAR_BIT | (i + 1 < block.size ? bytes[i + 1] : 0);
        if (i % FOLD_EVERY == 0) {
            low = fold(low);
            high = fold(high);
        }
    }
    uint16_t halves[] = {(uint16_t)fold(low), (uint16_t)fold(high)};
    /* Before 1.6.3, HDF5 swapped the bytes of each half. */
    return stated_checksum(block) == ((uint32_t)halves[1] << HALF_BITS | halves[0]) ||
           stated_checksum(block) ==
               ((uint32_t)__builtin_bswap16(halves[1]) << HALF_BITS | __builtin_bswap16(halves[0]));
}

bool filter_matches_crc32c(struct block block)
{
    static const uint32_t castagnoli = 0x82f63b78;
    uint32_t table[UINT8_MAX + 1], crc = UINT32_MAX;
    for (uint32_t i = 0; i <= UINT8_MAX; i++) {
        table[i] = i;
        for (int bit = 0; bit < CHAR_BIT; bit++)
            table[i] = table[i] >> 1 ^ (table[i] & 1 ? castagnoli : 0);
    }
    for (size_t i = 0; i < block.size; i++)
        crc = crc >> CHAR_BIT ^ table[(uint8_t)(crc ^ (uint8_t)block.bytes[i])];
    return ~crc == stated_checksum(block);
}
