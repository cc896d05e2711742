/* Object headers of version 2, as in the HDF5 File Format Specification, IV.A.1.b and IV.A.2.d. */
#include "io/hdf5/libhdf5/versions.h"

#include <hdf5.h>
#include <limits.h>

#include "base/sizes.h"

enum {
    NEWEST_KNOWN = H5_VERSION_GE(2, 0, 0)    ? 5
                   : H5_VERSION_GE(1, 12, 0) ? 4
                                             : 3,
    NEWEST = 5,
    COMPACT_VERSION = 3
};

enum {
    SIGNATURE_SIZE = 4,
    FLAGS_AT = 5,
    FLAGS_WIDTH = 3, /* the logarithm of the bytes in which the size is stated */
    FLAG_LIMITS = 1 << 4,
    FLAG_TIMES = 1 << 5,
    LIMITS_SIZE = 4,
    TIMES_SIZE = 16,
    PREFIX_SIZE_MAX = 34,
    HEADER_SIZE_MAX = 1 << 24,

    MESSAGE_PREFIX = 4, /* and two more bytes if the header keeps the order of attributes */
    MESSAGE_TYPE = 3,
    MESSAGE_ATTRIBUTE = 12,
    MESSAGE_KINDS = 25,
    MESSAGE_IS_SHARED = 2,
    ATTRIBUTE_PREFIX = 9,

    TYPE_PREFIX = 8,
    CLASS_BITS = 4,
    NESTING_MAX = 32
};

static uint64_t little(const uint8_t *at, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, at, size);
    return number;
}

/* These give the end of what they pass, or NULL if that lies beyond `end`, or they are given NULL.
 */
static uint8_t *skip(uint8_t *at, const uint8_t *end, uint64_t size)
{
    return at && size <= (uint64_t)(end - at) ? at + size : NULL;
}

static uint8_t *skip_name(uint8_t *at, const uint8_t *end)
{
    return at ? skip(at, end, strnlen((const char *)at, (size_t)(end - at)) + 1) : NULL;
}

static uint8_t *lower_type(uint8_t *type, const uint8_t *end, int depth)
{
    static const uint8_t property_sizes[] = {
        [H5T_INTEGER] = 4, [H5T_FLOAT] = 12, [H5T_TIME] = 2, [H5T_BITFIELD] = 4};
    uint8_t *at = depth < NESTING_MAX ? skip(type, end, TYPE_PREFIX) : NULL, *base = at;
    if (!type || !at)
        return NULL;
    int class = *type % (1 << CLASS_BITS), version = *type >> CLASS_BITS;
    uint64_t members = little(type + 1, sizeof(uint16_t)),
             size = little(type + sizeof(uint32_t), sizeof(uint32_t));
    if (class < H5T_COMPOUND || class == H5T_REFERENCE)
        return skip(at, end,
                    class == H5T_OPAQUE     ? type[1]
                    : class <= H5T_BITFIELD ? property_sizes[class]
                                            : 0);
    if (class > H5T_ARRAY || version > NEWEST || (version < COMPACT_VERSION && class != H5T_VLEN))
        return NULL;
    *type = (uint8_t)(size_min(version, NEWEST_KNOWN) << CLASS_BITS | class);
    if (class == H5T_COMPOUND) {
        uint64_t offset_size = (uint64_t)(63 - __builtin_clzll(size | 1)) / CHAR_BIT + 1;
        for (; at && members > 0; members--)
            at = lower_type(skip(skip_name(at, end), end, offset_size), end, depth + 1);
        return at;
    }
    if (class == H5T_ARRAY)
        at = at < end ? skip(at, end, 1 + *at * sizeof(uint32_t)) : NULL;
    at = lower_type(at, end, depth + 1);
    for (uint64_t i = 0; at && class == H5T_ENUM && i < members; i++)
        at = skip_name(at, end);
    return at && class == H5T_ENUM
               ? skip(at, end, members * little(base + sizeof(uint32_t), sizeof(uint32_t)))
               : at;
}

/* False unless messages with such a prefix fill the bytes. */
static bool walk_messages(uint8_t *at, const uint8_t *end, size_t prefix, bool lowers)
{
    for (uint8_t *body, *next; (body = skip(at, end, prefix)); at = next) {
        if (*at >= MESSAGE_KINDS || !(next = skip(body, end, little(at + 1, sizeof(uint16_t)))))
            return false;
        if (!lowers || at[MESSAGE_PREFIX - 1] & MESSAGE_IS_SHARED)
            continue;
        if (*at == MESSAGE_TYPE)
            lower_type(body, next, 0);
        if (*at == MESSAGE_ATTRIBUTE && next - body > ATTRIBUTE_PREFIX &&
            body[0] == COMPACT_VERSION && body[1] == 0)
            lower_type(skip(body, next, ATTRIBUTE_PREFIX + little(body + 2, sizeof(uint16_t))),
                       next, 0);
    }
    return true;
}

static uint32_t rotate(uint32_t x, int bits)
{
    return x << bits | x >> (sizeof x * CHAR_BIT - (size_t)bits);
}

/* Bob Jenkins's lookup3, of at least one byte. */
static uint32_t checksum(const uint8_t *bytes, size_t size)
{
    static const int mixing[] = {4, 6, 8, 16, 19, 4}, finishing[] = {14, 11, 25, 16, 4, 14, 24};
    uint32_t start = 0xdeadbeef + (uint32_t)size, v[3] = {start, start, start};
    for (;; bytes += sizeof v, size -= sizeof v) {
        uint32_t words[3] = {0};
        memcpy(words, bytes, size < sizeof v ? size : sizeof v);
        for (int i = 0; i < 3; i++)
            v[i] += words[i];
        if (size <= sizeof v)
            break;
        for (size_t i = 0; i < COUNT_OF(mixing); i++) {
            v[i % 3] = (v[i % 3] - v[(i + 2) % 3]) ^ rotate(v[(i + 2) % 3], mixing[i]);
            v[(i + 2) % 3] += v[(i + 1) % 3];
        }
    }
    for (size_t i = 0; i < COUNT_OF(finishing); i++)
        v[(i + 2) % 3] = (v[(i + 2) % 3] ^ v[(i + 1) % 3]) - rotate(v[(i + 1) % 3], finishing[i]);
    return v[2];
}

/* The library reads the first part of a header in two steps, and a later part whole. A part whose
 * checksum fails is left for the library to refuse. */
static bool take_part(struct input *input, struct h5_overlay *overlay, int64_t start,
                      const uint8_t *bytes, size_t size, struct error *err)
{
    size_t prefix = SIGNATURE_SIZE, got;
    if (memcmp(bytes, "OHDR", SIGNATURE_SIZE) == 0) {
        size_t width = (size_t)1 << (bytes[FLAGS_AT] & FLAGS_WIDTH);
        prefix = FLAGS_AT + 1 + (bytes[FLAGS_AT] & FLAG_TIMES ? TIMES_SIZE : 0) +
                 (bytes[FLAGS_AT] & FLAG_LIMITS ? LIMITS_SIZE : 0) + width;
        size = little(bytes + prefix - width, width) + prefix + sizeof(uint32_t);
    } else if (memcmp(bytes, "OCHK", SIGNATURE_SIZE) != 0) {
        return true;
    }
    *overlay = (struct h5_overlay){
        start, {input->arena->budget, overlay->bytes.bytes, 0, overlay->bytes.capacity}};
    if (size > HEADER_SIZE_MAX || size < prefix + sizeof(uint32_t))
        return true;
    if (!buffer_reserve(&overlay->bytes, size, err) ||
        !input_peek(input, start, overlay->bytes.bytes, size, &got, err))
        return false;
    uint8_t *part = (uint8_t *)overlay->bytes.bytes, *end = part + size - sizeof(uint32_t);
    if (got < size || checksum(part, (size_t)(end - part)) != little(end, sizeof(uint32_t)))
        return true;
    for (size_t each = MESSAGE_PREFIX; each <= MESSAGE_PREFIX + sizeof(uint16_t);
         each += sizeof(uint16_t))
        if (walk_messages(part + prefix, end, each, false))
            walk_messages(part + prefix, end, each, true);
    memcpy(end, &(uint32_t){checksum(part, (size_t)(end - part))}, sizeof(uint32_t));
    overlay->bytes.size = size;
    return true;
}

bool h5_lower_versions(struct input *input, struct h5_overlay *overlay, int64_t start, void *bytes,
                       size_t size, struct error *err)
{
    if (size >= PREFIX_SIZE_MAX && !take_part(input, overlay, start, bytes, size, err))
        return false;
    int64_t skipped = start - overlay->start;
    if (skipped >= 0 && skipped < (int64_t)overlay->bytes.size)
        memcpy(bytes, overlay->bytes.bytes + skipped,
               (size_t)size_min((int64_t)size, (int64_t)overlay->bytes.size - skipped));
    return true;
}
