/* The order of sorting: by a key, and among equal keys by position. A key is a signed integer of
 * four or eight bytes, made from a value's bits; for a descending order it is complemented. The two
 * zeros have one key, and all NaNs the highest. */
#ifndef TENSQ_SCALAR_ORDER_H
#define TENSQ_SCALAR_ORDER_H

#include "scalar/half.h"
#include "scalar/types.h"

struct sort_item {
    int64_t key, position;
};

SCALAR_INLINE size_t sort_key_size(enum dtype dtype)
{
    return dtype_size(dtype) == sizeof(int64_t) ? sizeof(int64_t) : sizeof(int32_t);
}

/* clang-format off */
/* Calls X(arguments..., T) for each dtype that has an order. */
#define EACH_SORTED(X, ...) EACH_REAL(X, __VA_ARGS__) EACH_HALF(X, __VA_ARGS__)

#define INTEGER_ORDER(T, KEY, OFFSET)                                                \
    typedef KEY sort_key_##T;                                                        \
    SCALAR_INLINE bool T##_bits_are_nan(word_##T bits) { (void)bits; return false; } \
    SCALAR_INLINE KEY T##_sort_key(word_##T bits) { return (KEY)((scalar_##T)bits ^ OFFSET); } \
    SCALAR_INLINE word_##T T##_of_sort_key(KEY key) { return (word_##T)((word_##T)key ^ OFFSET); }

/* This chooses by masks: gcc turns chains of ?: into much longer code. */
#define FLOAT_ORDER(T, KEY, SIGN, INFINITE, QUIET_NAN)                               \
    typedef KEY sort_key_##T;                                                        \
    SCALAR_INLINE bool T##_bits_are_nan(word_##T bits) { return (KEY)(bits & (SIGN - 1)) > (KEY)INFINITE; } \
    SCALAR_INLINE KEY T##_sort_key(word_##T bits) {                                  \
        KEY negative = -(KEY)(bits >> (8 * sizeof bits - 1)), nan = -(KEY)T##_bits_are_nan(bits); \
        KEY key = ((KEY)(bits & (SIGN - 1)) ^ negative) - negative;                  \
        return key ^ ((key ^ (KEY)QUIET_NAN) & nan);                                 \
    }                                                                                \
    SCALAR_INLINE word_##T T##_of_sort_key(KEY key) {                                \
        return (word_##T)((word_##T)(key < 0 ? -key : key) | ((word_##T)key & SIGN)); \
    }

INTEGER_ORDER(b8, int32_t, 0)
INTEGER_ORDER(i8, int32_t, 0)
INTEGER_ORDER(i16, int32_t, 0)
INTEGER_ORDER(i32, int32_t, 0)
INTEGER_ORDER(i64, int64_t, 0)
INTEGER_ORDER(u8, int32_t, 0)
INTEGER_ORDER(u16, int32_t, 0)
INTEGER_ORDER(u32, int32_t, F32_SIGN)
INTEGER_ORDER(u64, int64_t, F64_SIGN)
FLOAT_ORDER(f16, int32_t, HALF_SIGN, F16_INFINITY, F16_QUIET_NAN)
FLOAT_ORDER(bf16, int32_t, HALF_SIGN, BF16_INFINITY, BF16_QUIET_NAN)
FLOAT_ORDER(f32, int32_t, F32_SIGN, F32_INFINITY, F32_QUIET_NAN)
FLOAT_ORDER(f64, int64_t, F64_SIGN, F64_INFINITY, F64_QUIET_NAN)
/* clang-format on */

#endif
