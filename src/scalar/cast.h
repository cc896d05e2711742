/* Casts between real dtypes: cast_TO_FROM. The 16-bit floats widen only to float32; the graph
 * builds their other casts, and those of complex numbers, from these. */
#ifndef TENSQ_SCALAR_CAST_H
#define TENSQ_SCALAR_CAST_H

#include "scalar/half.h"
#include "scalar/integer.h"

/* clang-format off */
#define CAST_FORMULA(TO, FROM) \
    SCALAR_INLINE scalar_##TO cast_##TO##_##FROM(scalar_##FROM a, FLAGS_OF(FROM))
#define CAST_PLAINLY(TO, FROM) CAST_FORMULA(TO, FROM) { return (scalar_##TO)a; }
#define CAST_TO_BOOL(TO, FROM) CAST_FORMULA(TO, FROM) { return a != 0; }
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

#define CASTS_TO_INTEGER(TO, LOWEST, HIGHEST) \
    EACH_BITWISE(CAST_PLAINLY, TO) EACH_FLOAT(CAST_SATURATING, TO, LOWEST, HIGHEST)

/* A double holds 53 bits. Folding the 11 below them into one keeps the last rounding right. */
#define CAST_INTEGER_TO_HALF(TO, FROM)                                               \
    CAST_FORMULA(TO, FROM) {                                                         \
        uint64_t low = 0x7ff, bits = (uint64_t)a;                                    \
        scalar_##FROM folded = (scalar_##FROM)((bits | ((bits & low) + low)) & ~low); \
        return TO##_from_f64(fabs((double)a) < 0x1p53 ? (double)a : (double)folded); \
    }

#define CASTS_OF_HALF(T)                                                             \
    EACH_BITWISE(CAST_INTEGER_TO_HALF, T)                                            \
    CAST_FORMULA(T, f32) { return T##_from_f32(a); }                                 \
    CAST_FORMULA(T, f64) { return T##_from_f64(a); }                                 \
    CAST_FORMULA(f32, T) { return f32_canonical(T##_to_f32(a)); }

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
EACH_FLOAT(CAST_FLOAT, f32)
EACH_FLOAT(CAST_FLOAT, f64)
CASTS_OF_HALF(f16)
CASTS_OF_HALF(bf16)

/* Calls X(TO, FROM) for every cast above. */
#define EACH_CAST(X)                                                                 \
    EACH_REAL(X, b8) EACH_REAL(X, i8) EACH_REAL(X, i16) EACH_REAL(X, i32) EACH_REAL(X, i64) \
    EACH_REAL(X, u8) EACH_REAL(X, u16) EACH_REAL(X, u32) EACH_REAL(X, u64)           \
    EACH_REAL(X, f16) EACH_REAL(X, bf16) EACH_REAL(X, f32) EACH_REAL(X, f64)         \
    EACH_HALF(X, f32)
/* clang-format on */

#endif
