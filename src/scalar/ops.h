/* The elementwise operations: one row each, with the form of its loop for each dtype. Executors
 * make their kernels from this list and the formulas in scalar/formulas.h. */
#ifndef TENSQ_SCALAR_OPS_H
#define TENSQ_SCALAR_OPS_H

#include "scalar/types.h"

/* The forms, for an operation NAME on operands of dtype T:
 *   UNARY, BINARY          op_NAME_T, giving T
 *   CIRCULAR, DIVISION     the same, with op_NAME_slowly_T for huge angles or hard quotients
 *   CANCELLING             the same, with op_NAME_slowly_T where the result has cancelled
 *   COMPARISON             op_NAME_T, giving bool
 *   COMPLEX_UNARY, _BINARY complex_NAME
 *   PART, JOIN, SELECT, SIGN_BIT, BITS   copies of bits, which need no formula
 *
 * Each group calls K(FORM, OP, name, T) for its dtypes. */
/* clang-format off */
#define ON_FLOATS(K, FORM, ...) EACH_FLOAT(K, FORM, __VA_ARGS__)
#define ON_INTEGERS(K, FORM, ...) EACH_INTEGER(K, FORM, __VA_ARGS__)
#define ON_BITS(K, FORM, ...) EACH_BITWISE(K, FORM, __VA_ARGS__)
#define ON_NUMBERS(K, FORM, ...) EACH_NUMBER(K, FORM, __VA_ARGS__)
#define ON_REALS(K, FORM, ...) EACH_REAL(K, FORM, __VA_ARGS__)
#define ON_COMPLEX(K, FORM, ...) EACH_COMPLEX(K, FORM, __VA_ARGS__)
#define ON_ALL_FLOATS(K, ...) EACH_HALF(K, __VA_ARGS__) EACH_FLOAT(K, __VA_ARGS__)
#define ON_CODES(K, ...) ON_ALL_FLOATS(K, __VA_ARGS__) EACH_STORAGE(K, __VA_ARGS__)
#define ON_ALL_REALS(K, ...) ON_CODES(K, __VA_ARGS__) EACH_BITWISE(K, __VA_ARGS__)
#define ON_DIVIDENDS(K, FORM, ...)                                                   \
    K(BINARY, __VA_ARGS__, i8) K(BINARY, __VA_ARGS__, i16) K(BINARY, __VA_ARGS__, i32) \
    K(BINARY, __VA_ARGS__, u8) K(BINARY, __VA_ARGS__, u16) K(BINARY, __VA_ARGS__, u32) \
    K(FORM, __VA_ARGS__, i64) K(FORM, __VA_ARGS__, u64) EACH_FLOAT(K, FORM, __VA_ARGS__)
#define ON_WORDS(K, FORM, ...) K(FORM, __VA_ARGS__, u64)
#define ON_NOTHING(...)

/* Calls X(argument, OP, name, operand count, group, form, group for complex, its form). */
#define EACH_OP(X, A)                                                                          \
    X(A, NEGATE,       negate,       1, ON_NUMBERS,    UNARY,      ON_NOTHING, _)              \
    X(A, ABS,          abs,          1, ON_NUMBERS,    UNARY,      ON_NOTHING, _)              \
    X(A, SIGN,         sign,         1, ON_NUMBERS,    UNARY,      ON_COMPLEX, COMPLEX_UNARY)  \
    X(A, INVERT,       invert,       1, ON_BITS,       UNARY,      ON_NOTHING, _)              \
    X(A, FLOOR,        floor,        1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, CEIL,         ceil,         1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, TRUNC,        trunc,        1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, RINT,         rint,         1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, SQRT,         sqrt,         1, ON_FLOATS,     UNARY,      ON_COMPLEX, COMPLEX_UNARY)  \
    X(A, RSQRT,        rsqrt,        1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, CBRT,         cbrt,         1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, RECIPROCAL,   reciprocal,   1, ON_NOTHING,    _,          ON_COMPLEX, COMPLEX_UNARY)  \
    X(A, EXP,          exp,          1, ON_FLOATS,     UNARY,      ON_COMPLEX, COMPLEX_UNARY)  \
    X(A, EXP2,         exp2,         1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, EXPM1,        expm1,        1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, LOG,          log,          1, ON_FLOATS,     UNARY,      ON_COMPLEX, COMPLEX_UNARY)  \
    X(A, LOG2,         log2,         1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, LOG10,        log10,        1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, LOG1P,        log1p,        1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, SIN,          sin,          1, ON_FLOATS,     CIRCULAR,   ON_COMPLEX, COMPLEX_UNARY)  \
    X(A, COS,          cos,          1, ON_FLOATS,     CIRCULAR,   ON_COMPLEX, COMPLEX_UNARY)  \
    X(A, TAN,          tan,          1, ON_FLOATS,     CIRCULAR,   ON_COMPLEX, COMPLEX_UNARY)  \
    X(A, SINH,         sinh,         1, ON_FLOATS,     UNARY,      ON_COMPLEX, COMPLEX_UNARY)  \
    X(A, COSH,         cosh,         1, ON_FLOATS,     UNARY,      ON_COMPLEX, COMPLEX_UNARY)  \
    X(A, TANH,         tanh,         1, ON_FLOATS,     UNARY,      ON_COMPLEX, COMPLEX_UNARY)  \
    X(A, ASIN,         asin,         1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, ACOS,         acos,         1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, ATAN,         atan,         1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, ASINH,        asinh,        1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, ACOSH,        acosh,        1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, ATANH,        atanh,        1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, DEG2RAD,      deg2rad,      1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, RAD2DEG,      rad2deg,      1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, ERF,          erf,          1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, SIGMOID,      sigmoid,      1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, GELU,         gelu,         1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, SILU,         silu,         1, ON_FLOATS,     UNARY,      ON_NOTHING, _)              \
    X(A, REAL,         real,         1, ON_NOTHING,    _,          ON_COMPLEX, PART)           \
    X(A, IMAG,         imag,         1, ON_NOTHING,    _,          ON_COMPLEX, PART)           \
    X(A, SIGNBIT,      signbit,      1, ON_ALL_FLOATS, SIGN_BIT,   ON_NOTHING, _)              \
    X(A, BITS,         bits,         1, ON_CODES,      BITS,       ON_NOTHING, _)              \
    X(A, ADD,          add,          2, ON_REALS,      BINARY,     ON_COMPLEX, COMPLEX_BINARY) \
    X(A, SUBTRACT,     subtract,     2, ON_NUMBERS,    BINARY,     ON_COMPLEX, COMPLEX_BINARY) \
    X(A, MULTIPLY,     multiply,     2, ON_REALS,      BINARY,     ON_COMPLEX, COMPLEX_BINARY) \
    X(A, DIVIDE,       divide,       2, ON_FLOATS,     BINARY,     ON_COMPLEX, COMPLEX_BINARY) \
    X(A, POW,          pow,          2, ON_NUMBERS,    BINARY,     ON_COMPLEX, COMPLEX_BINARY) \
    X(A, FLOOR_DIVIDE, floor_divide, 2, ON_DIVIDENDS,  DIVISION,   ON_NOTHING, _)              \
    X(A, REMAINDER,    remainder,    2, ON_DIVIDENDS,  DIVISION,   ON_NOTHING, _)              \
    X(A, FMOD,         fmod,         2, ON_DIVIDENDS,  DIVISION,   ON_NOTHING, _)              \
    X(A, MINIMUM,      minimum,      2, ON_REALS,      BINARY,     ON_NOTHING, _)              \
    X(A, MAXIMUM,      maximum,      2, ON_REALS,      BINARY,     ON_NOTHING, _)              \
    X(A, AND,          bit_and,      2, ON_BITS,       BINARY,     ON_NOTHING, _)              \
    X(A, OR,           bit_or,       2, ON_BITS,       BINARY,     ON_NOTHING, _)              \
    X(A, XOR,          bit_xor,      2, ON_BITS,       BINARY,     ON_NOTHING, _)              \
    X(A, SHIFT_LEFT,   shift_left,   2, ON_INTEGERS,   BINARY,     ON_NOTHING, _)              \
    X(A, SHIFT_RIGHT,  shift_right,  2, ON_INTEGERS,   BINARY,     ON_NOTHING, _)              \
    X(A, COPYSIGN,     copysign,     2, ON_FLOATS,     BINARY,     ON_NOTHING, _)              \
    X(A, NEXTAFTER,    nextafter,    2, ON_ALL_FLOATS, BINARY,     ON_NOTHING, _)              \
    X(A, ATAN2,        atan2,        2, ON_FLOATS,     BINARY,     ON_NOTHING, _)              \
    X(A, HYPOT,        hypot,        2, ON_FLOATS,     BINARY,     ON_NOTHING, _)              \
    X(A, LOGADDEXP,    logaddexp,    2, ON_FLOATS,     CANCELLING, ON_NOTHING, _)              \
    X(A, THREEFRY,     threefry,     2, ON_WORDS,      BINARY,     ON_NOTHING, _)              \
    X(A, EQUAL,        equal,        2, ON_REALS,      COMPARISON, ON_NOTHING, _)              \
    X(A, NOT_EQUAL,    not_equal,    2, ON_REALS,      COMPARISON, ON_NOTHING, _)              \
    X(A, LESS,         less,         2, ON_REALS,      COMPARISON, ON_NOTHING, _)              \
    X(A, LESS_EQUAL,   less_equal,   2, ON_REALS,      COMPARISON, ON_NOTHING, _)              \
    X(A, COMPLEX,      join,         2, ON_FLOATS,     JOIN,       ON_NOTHING, _)              \
    X(A, SELECT,       select,       3, ON_ALL_REALS,  SELECT,     ON_NOTHING, _)

#define KERNELS_OF_OP(K, OP, name, count, ON, FORM, ON_COMPLEX_TYPES, COMPLEX_FORM) \
    ON(K, FORM, OP, name) ON_COMPLEX_TYPES(K, COMPLEX_FORM, OP, name)

/* Calls K(FORM, OP, name, T) for every operation and dtype that has a kernel. */
#define EACH_KERNEL(K) EACH_OP(KERNELS_OF_OP, K)

/* The operands of SELECT are the two choices, then the bool that picks the first. The operand of
 * CAST is any that scalar/cast.h has. */
#define OP_ENUMERATOR(unused, OP, ...) OP_##OP,
enum op { EACH_OP(OP_ENUMERATOR, _) OP_CAST, OP_COUNT };
/* clang-format on */

enum { OP_OPERANDS_MAX = 3 };

/* Whether an operation's formula is tens of instructions or more. */
#define OP_IS_LONG(op)                                                              \
    (((op) >= OP_SQRT && (op) <= OP_SILU) || ((op) >= OP_POW && (op) <= OP_FMOD) || \
     ((op) >= OP_ATAN2 && (op) <= OP_THREEFRY))

#endif
