/* The element types, and their sizes and kinds. */
#ifndef TENSQ_SCALAR_DTYPE_H
#define TENSQ_SCALAR_DTYPE_H

#include "scalar/bits.h"

/* Ordered by kind, then by size. A bool is one byte that holds 0 or 1. The *storage dtypes* come
 * last: floats of one byte, which are moved and cast, but computed with as float32. */
enum dtype {
    DTYPE_BOOL,
    DTYPE_I8,
    DTYPE_I16,
    DTYPE_I32,
    DTYPE_I64,
    DTYPE_U8,
    DTYPE_U16,
    DTYPE_U32,
    DTYPE_U64,
    DTYPE_F16,
    DTYPE_BF16,
    DTYPE_F32,
    DTYPE_F64,
    DTYPE_C64,
    DTYPE_C128,
    DTYPE_E4M3FN,
    DTYPE_E5M2,
    DTYPE_E4M3FNUZ,
    DTYPE_E5M2FNUZ,
    DTYPE_E8M0,
    DTYPE_E2M1, /* four bits, in the low half of its byte */
    DTYPE_COUNT
};

enum { DTYPE_MAX_SIZE = 16 };

SCALAR_INLINE bool dtype_is_storage(enum dtype dtype)
{
    return dtype >= DTYPE_E4M3FN && dtype <= DTYPE_E2M1;
}

SCALAR_INLINE size_t dtype_size(enum dtype dtype)
{
    switch (dtype) {
    case DTYPE_BOOL:
    case DTYPE_I8:
    case DTYPE_U8:
        return 1;
    case DTYPE_I16:
    case DTYPE_U16:
    case DTYPE_F16:
    case DTYPE_BF16:
        return 2;
    case DTYPE_I32:
    case DTYPE_U32:
    case DTYPE_F32:
        return 4;
    case DTYPE_C128:
        return DTYPE_MAX_SIZE;
    default:
        return dtype_is_storage(dtype) ? 1 : 8;
    }
}

SCALAR_INLINE bool dtype_is_signed(enum dtype dtype)
{
    return dtype >= DTYPE_I8 && dtype <= DTYPE_I64;
}

SCALAR_INLINE bool dtype_is_unsigned(enum dtype dtype)
{
    return dtype >= DTYPE_U8 && dtype <= DTYPE_U64;
}

/* Bool is not an integer here. */
SCALAR_INLINE bool dtype_is_integer(enum dtype dtype)
{
    return dtype >= DTYPE_I8 && dtype <= DTYPE_U64;
}

/* Real floats only. */
SCALAR_INLINE bool dtype_is_float(enum dtype dtype)
{
    return (dtype >= DTYPE_F16 && dtype <= DTYPE_F64) || dtype_is_storage(dtype);
}

SCALAR_INLINE bool dtype_is_half(enum dtype dtype)
{
    return dtype == DTYPE_F16 || dtype == DTYPE_BF16;
}

/* Whether it is a float that is computed with as float32. */
SCALAR_INLINE bool dtype_is_short_float(enum dtype dtype)
{
    return dtype_is_half(dtype) || dtype_is_storage(dtype);
}

SCALAR_INLINE bool dtype_is_complex(enum dtype dtype)
{
    return dtype == DTYPE_C64 || dtype == DTYPE_C128;
}

/* The dtype of the real part: the dtype itself unless it is complex. */
SCALAR_INLINE enum dtype dtype_real(enum dtype dtype)
{
    return dtype == DTYPE_C64 ? DTYPE_F32 : dtype == DTYPE_C128 ? DTYPE_F64 : dtype;
}

#endif
