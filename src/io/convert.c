/* Foreign byte order, bools and 8-bit floats. */
#include "io/convert.h"

#include <limits.h>

#include "base/shuffle.h"
#include "scalar/half.h"

enum { FLOAT8_SIGN = 0x80, FLOAT8_MAGNITUDE = 0x7f, E4M3_SHIFT = 7, E5M2_SHIFT = 8 };

/* Every processor has registers this wide. Compilers reverse bytes one number at a time where it
 * lacks a byte shuffle, so this shuffles pairs of bytes and then shifts within them. */
typedef uint16_t pairs __attribute__((vector_size(16)));
typedef uint8_t truths __attribute__((vector_size(sizeof(pairs))));

/* `unit` is the size of the numbers whose bytes are reversed, or 1 for bools. */
SCALAR_INLINE void convert_register(char *bytes, size_t size, size_t unit)
{
    pairs x = {0};
    memcpy(&x, bytes, size);
    if (unit == sizeof(uint32_t))
        x = SHUFFLE(pairs, x, x, 1, 0, 3, 2, 5, 4, 7, 6);
    if (unit == sizeof(uint64_t))
        x = SHUFFLE(pairs, x, x, 3, 2, 1, 0, 7, 6, 5, 4);
    x = unit == sizeof(uint8_t) ? (pairs)(((truths)x == 0) + 1) : x << CHAR_BIT | x >> CHAR_BIT;
    memcpy(bytes, &x, size);
}

SCALAR_INLINE void convert_run(char *bytes, size_t size, size_t unit)
{
#pragma GCC unroll 4
    for (; size >= sizeof(pairs); bytes += sizeof(pairs), size -= sizeof(pairs))
        convert_register(bytes, sizeof(pairs), unit);
    convert_register(bytes, size, unit);
}

/* Both kinds are float16 with bits cut off. e4m3fn has a bias that is lower by 8, and no infinity:
 * its highest magnitude is NaN. */
static float float8_value(enum float8 kind, uint8_t code)
{
    if (kind == FLOAT8_E5M2)
        return f32_canonical(f16_to_f32((uint16_t)(code << E5M2_SHIFT)));
    if ((code & FLOAT8_MAGNITUDE) == FLOAT8_MAGNITUDE)
        return f32_from_bits(F32_QUIET_NAN);
    float magnitude = f16_to_f32((uint16_t)((code & FLOAT8_MAGNITUDE) << E4M3_SHIFT)) * 0x1p8F;
    return code & FLOAT8_SIGN ? -magnitude : magnitude;
}

/* Goes backward, so that no code is overwritten before it is read. */
static void widen_float8(char *bytes, size_t count, enum float8 kind)
{
    float values[UINT8_MAX + 1];
    for (int code = 0; code <= UINT8_MAX; code++)
        values[code] = float8_value(kind, (uint8_t)code);
    while (count-- > 0)
        memcpy(bytes + count * sizeof(float), &values[(uint8_t)bytes[count]], sizeof(float));
}

bool convert_is_needed(struct storage storage)
{
    bool foreign = storage.big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    return storage.float8 || storage.dtype == DTYPE_BOOL || (foreign && storage_size(storage) > 1);
}

void convert_elements(struct storage storage, void *buffer, size_t count)
{
    if (!convert_is_needed(storage))
        return;
    size_t size = count * storage_size(storage), unit = dtype_size(dtype_real(storage.dtype));
    if (storage.float8)
        widen_float8(buffer, count, storage.float8);
    else if (unit == sizeof(uint8_t))
        convert_run(buffer, size, sizeof(uint8_t));
    else if (unit == sizeof(uint16_t))
        convert_run(buffer, size, sizeof(uint16_t));
    else if (unit == sizeof(uint32_t))
        convert_run(buffer, size, sizeof(uint32_t));
    else
        convert_run(buffer, size, sizeof(uint64_t));
}
