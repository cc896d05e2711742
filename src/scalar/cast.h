/* Casts between real dtypes: cast_TO_FROM. Each raises FLAG_BAD_CAST for a value that its target
 * cannot hold. Floats of up to 16 bits widen only to float32, and the storage dtypes narrow only
 * from floats; the graph builds their other casts, and those of complex numbers, from these. */
#ifndef TENSQ_SCALAR_CAST_H
#define TENSQ_SCALAR_CAST_H

#include "scalar/half.h"
#include "scalar/integer.h"
#include "scalar/storage.h"

/* clang-format off */
#define CAST_FORMULA(TO, FROM) \
    SCALAR_INLINE scalar_##TO cast_##TO##_##FROM(scalar_##FROM a, FLAGS_OF(FROM))
#define CAST_PLAINLY(TO, FROM) CAST_FORMULA(TO, FROM) { return (scalar_##TO)a; }
#define CAST_TO_BOOL(TO, FROM) CAST_FORMULA(TO, FROM) { return a != 0; }

#define CAST_WRAPPING(TO, FROM)                                                      \
    CAST_FORMULA(TO, FROM) {                                                         \
        scalar_##TO result = (scalar_##TO)a;                                         \
        bool signed_alike = TO##_is_negative((scalar_##TO)-1) == FROM##_is_negative((scalar_##FROM)-1); \
        bool fits = ((scalar_##FROM)result == a) &                                   \
                    (signed_alike | (TO##_is_negative(result) == FROM##_is_negative(a))); \
        *flags |= fits ? 0 : FLAG_BAD_CAST;                                          \
        return result;                                                               \
    }

/* The least magnitude that rounds to infinity, halfway from the largest finite one. */
#define OVERFLOW_FROM_f16 0x1.ffep15F
#define OVERFLOW_FROM_bf16 0x1.ffp127F
#define OVERFLOW_FROM_f32 0x1.ffffffp127
#define NOTE_OVERFLOW(TO, magnitude) \
    *flags |= (((magnitude) >= OVERFLOW_FROM_##TO) & ((magnitude) < INFINITY)) ? FLAG_BAD_CAST : 0

#define CAST_FLOAT(TO, FROM) CAST_FORMULA(TO, FROM) { return TO##_canonical((scalar_##TO)a); }

/* Both bounds are zero or a power of two, and so exact as floats. */
#define CAST_SATURATING(TO, LOWEST, HIGHEST, FROM)                                   \
    CAST_FORMULA(TO, FROM) {                                                         \
        scalar_##FROM end = 2 * (scalar_##FROM)(HIGHEST / 2 + 1);                    \
        bool fits = (a - (scalar_##FROM)LOWEST > -1) & (a < end);                    \
        scalar_##TO result = (scalar_##TO)(fits ? a : 0);                            \
        *flags |= fits ? 0 : FLAG_BAD_CAST;                                          \
        result = a >= end ? HIGHEST : result;                                        \
        return a < (scalar_##FROM)LOWEST ? LOWEST : result;                          \
    }

#define CASTS_TO_INTEGER(TO, LOWEST, HIGHEST)            \
    CAST_PLAINLY(TO, b8) EACH_INTEGER(CAST_WRAPPING, TO) \
    EACH_FLOAT(CAST_SATURATING, TO, LOWEST, HIGHEST)

/* A double holds 53 bits. Folding the 11 below them into one keeps the last rounding right. */
#define CAST_INTEGER_TO_HALF(TO, FROM)                                               \
    CAST_FORMULA(TO, FROM) {                                                         \
        uint64_t low = 0x7ff, bits = (uint64_t)a;                                    \
        scalar_##FROM folded = (scalar_##FROM)((bits | ((bits & low) + low)) & ~low); \
        NOTE_OVERFLOW(TO, fabs((double)a));                                          \
        return TO##_from_f64(fabs((double)a) < 0x1p53 ? (double)a : (double)folded); \
    }

#define CASTS_OF_HALF(T)                                                             \
    EACH_BITWISE(CAST_INTEGER_TO_HALF, T)                                            \
    CAST_FORMULA(T, f32) { NOTE_OVERFLOW(T, fabsf(a)); return T##_from_f32(a); }     \
    CAST_FORMULA(T, f64) { NOTE_OVERFLOW(T, fabs(a)); return T##_from_f64(a); }      \
    CAST_FORMULA(f32, T) { return f32_canonical(T##_to_f32(a)); }

#define CAST_TO_STORAGE(T, FROM, narrow)                                             \
    CAST_FORMULA(T, FROM) {                                                          \
        float x = narrow(a);                                                         \
        *flags |= storage_holds((enum dtype)DTYPE_OF_##T, x) ? 0 : FLAG_BAD_CAST;    \
        return storage_from_f32((enum dtype)DTYPE_OF_##T, x);                        \
    }
#define CASTS_OF_STORAGE(unused, T)                                                  \
    CAST_TO_STORAGE(T, f32, ) CAST_TO_STORAGE(T, f64, f32_round_to_odd)              \
    CAST_FORMULA(f32, T) { return storage_to_f32((enum dtype)DTYPE_OF_##T, a); }

EACH_REAL(CAST_TO_BOOL, b8)
CASTS_TO_INTEGER(i8, INT8_MIN, INT8_MAX)
CASTS_TO_INTEGER(i16, INT16_MIN, INT16_MAX)
CASTS_TO_INTEGER(i32, INT32_MIN, INT32_MAX)
CASTS_TO_INTEGER(i64, INT64_MIN, INT64_MAX)
CASTS_TO_INTEGER(u8, 0, UINT8_MAX)
CASTS_TO_INTEGER(u16, 0, UINT16_MAX)
CASTS_TO_INTEGER(u32, 0, UINT32_MAX)
CASTS_TO_INTEGER(u64, 0, UINT64_MAX)
EACH_BITWISE(CAST_PLAINLY, f32)
EACH_BITWISE(CAST_PLAINLY, f64)
CAST_FLOAT(f32, f32)
CAST_FORMULA(f32, f64) { NOTE_OVERFLOW(f32, fabs(a)); return f32_canonical((float)a); }
EACH_FLOAT(CAST_FLOAT, f64)
CASTS_OF_HALF(f16)
CASTS_OF_HALF(bf16)
EACH_STORAGE(CASTS_OF_STORAGE, _)

#define CASTS_TO_STORAGE(X, TO) EACH_FLOAT(X, TO)

/* Calls X(TO, FROM) for every cast above. */
#define EACH_CAST(X)                                                                 \
    EACH_REAL(X, b8) EACH_REAL(X, i8) EACH_REAL(X, i16) EACH_REAL(X, i32) EACH_REAL(X, i64) \
    EACH_REAL(X, u8) EACH_REAL(X, u16) EACH_REAL(X, u32) EACH_REAL(X, u64)           \
    EACH_REAL(X, f16) EACH_REAL(X, bf16) EACH_REAL(X, f32) EACH_REAL(X, f64)         \
    EACH_HALF(X, f32) EACH_STORAGE(X, f32) EACH_STORAGE(CASTS_TO_STORAGE, X)
/* clang-format on */

#endif
