/* The dtypes by suffix, for the macros that write a formula or a loop once for many of them, and
 * the flags that formulas raise. */
#ifndef TENSQ_SCALAR_TYPES_H
#define TENSQ_SCALAR_TYPES_H

#include "scalar/dtype.h"

/* Each stands for an *event*: an element whose true result its dtype cannot hold. */
enum flag {
    FLAG_OVERFLOW = 1,
    FLAG_ZERO_DIVISOR = 2,
    FLAG_BAD_CAST = 4,
    FLAG_NEGATIVE_POWER = 8, /* always an error; the others may be allowed */
    FLAG_FIRST_TARGET = 16   /* from here on, one for each dtype that a bad cast was to */
};

#define FLAG_TARGET(dtype) ((unsigned)FLAG_FIRST_TARGET << (int)(dtype))
#define FLAGS_OF_BAD_CAST(dtype) (FLAG_BAD_CAST | FLAG_TARGET(dtype))

/* scalar_T holds a value. word_T is unsigned and as wide; formulas gather their flags in one,
 * because a loop vectorises best when all its variables have the same width. */
#define SCALAR_TYPE(T, DTYPE, value, word) \
    typedef value scalar_##T;              \
    typedef word word_##T;                 \
    enum { DTYPE_OF_##T = DTYPE };

SCALAR_TYPE(b8, DTYPE_BOOL, uint8_t, uint8_t)
SCALAR_TYPE(i8, DTYPE_I8, int8_t, uint8_t)
SCALAR_TYPE(i16, DTYPE_I16, int16_t, uint16_t)
SCALAR_TYPE(i32, DTYPE_I32, int32_t, uint32_t)
SCALAR_TYPE(i64, DTYPE_I64, int64_t, uint64_t)
SCALAR_TYPE(u8, DTYPE_U8, uint8_t, uint8_t)
SCALAR_TYPE(u16, DTYPE_U16, uint16_t, uint16_t)
SCALAR_TYPE(u32, DTYPE_U32, uint32_t, uint32_t)
SCALAR_TYPE(u64, DTYPE_U64, uint64_t, uint64_t)
SCALAR_TYPE(f16, DTYPE_F16, uint16_t, uint16_t)
SCALAR_TYPE(bf16, DTYPE_BF16, uint16_t, uint16_t)
SCALAR_TYPE(f32, DTYPE_F32, float, uint32_t)
SCALAR_TYPE(f64, DTYPE_F64, double, uint64_t)
SCALAR_TYPE(c64, DTYPE_C64, struct complex128, uint32_t)
SCALAR_TYPE(c128, DTYPE_C128, struct complex128, uint64_t)
SCALAR_TYPE(e4m3fn, DTYPE_E4M3FN, uint8_t, uint8_t)
SCALAR_TYPE(e5m2, DTYPE_E5M2, uint8_t, uint8_t)
SCALAR_TYPE(e4m3fnuz, DTYPE_E4M3FNUZ, uint8_t, uint8_t)
SCALAR_TYPE(e5m2fnuz, DTYPE_E5M2FNUZ, uint8_t, uint8_t)
SCALAR_TYPE(e8m0, DTYPE_E8M0, uint8_t, uint8_t)
SCALAR_TYPE(e2m1, DTYPE_E2M1, uint8_t, uint8_t)

/* Each calls X(arguments..., T) for the suffixes T of a group. */
/* clang-format off */
#define EACH_SIGNED(X, ...) \
    X(__VA_ARGS__, i8) X(__VA_ARGS__, i16) X(__VA_ARGS__, i32) X(__VA_ARGS__, i64)
#define EACH_UNSIGNED(X, ...) \
    X(__VA_ARGS__, u8) X(__VA_ARGS__, u16) X(__VA_ARGS__, u32) X(__VA_ARGS__, u64)
#define EACH_INTEGER(X, ...) EACH_SIGNED(X, __VA_ARGS__) EACH_UNSIGNED(X, __VA_ARGS__)
#define EACH_BITWISE(X, ...) X(__VA_ARGS__, b8) EACH_INTEGER(X, __VA_ARGS__)
#define EACH_HALF(X, ...) X(__VA_ARGS__, f16) X(__VA_ARGS__, bf16)
#define EACH_STORAGE(X, ...)                                                         \
    X(__VA_ARGS__, e4m3fn) X(__VA_ARGS__, e5m2) X(__VA_ARGS__, e4m3fnuz)             \
    X(__VA_ARGS__, e5m2fnuz) X(__VA_ARGS__, e8m0) X(__VA_ARGS__, e2m1)
#define EACH_FLOAT(X, ...) X(__VA_ARGS__, f32) X(__VA_ARGS__, f64)
#define EACH_NUMBER(X, ...) EACH_INTEGER(X, __VA_ARGS__) EACH_FLOAT(X, __VA_ARGS__)
#define EACH_REAL(X, ...) X(__VA_ARGS__, b8) EACH_NUMBER(X, __VA_ARGS__)
#define EACH_COMPLEX(X, ...) X(__VA_ARGS__, c64) X(__VA_ARGS__, c128)
/* clang-format on */

/* The heads of the formulas op_NAME_T, whose operands are `a` and `b`. */
#define FLAGS_OF(T) __attribute__((unused)) word_##T *flags
#define UNARY_FORMULA(name, T) SCALAR_INLINE scalar_##T op_##name##_##T(scalar_##T a, FLAGS_OF(T))
#define BINARY_FORMULA(name, T) \
    SCALAR_INLINE scalar_##T op_##name##_##T(scalar_##T a, scalar_##T b, FLAGS_OF(T))

#endif
