/* Foreign byte order and bools. */
#include "io/convert.h"

#include <limits.h>

#include "base/shuffle.h"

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

bool convert_is_needed(struct element_format storage)
{
    bool foreign = storage.big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    return storage.dtype == DTYPE_BOOL || (foreign && dtype_size(storage.dtype) > 1);
}

void convert_elements(struct element_format storage, void *buffer, size_t count)
{
    if (!convert_is_needed(storage))
        return;
    size_t size = count * dtype_size(storage.dtype), unit = dtype_size(dtype_real(storage.dtype));
    if (unit == sizeof(uint8_t))
        convert_run(buffer, size, sizeof(uint8_t));
    else if (unit == sizeof(uint16_t))
        convert_run(buffer, size, sizeof(uint16_t));
    else if (unit == sizeof(uint32_t))
        convert_run(buffer, size, sizeof(uint32_t));
    else
        convert_run(buffer, size, sizeof(uint64_t));
}
