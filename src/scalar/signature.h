/* Which dtypes each operation and reduction takes, and what it gives. For host code. */
#ifndef TENSQ_SCALAR_SIGNATURE_H
#define TENSQ_SCALAR_SIGNATURE_H

#include "scalar/ops.h"
#include "scalar/reducers.h"

struct op_signature {
    const char *name;
    int operand_count;
    unsigned dtypes; /* bit d is set if there is a kernel for operands of dtype d */
};

struct reduction_signature {
    const char *name;
    enum dtype result;
    int words; /* of state; 0 if the reducer does not take the dtype */
};

/* clang-format off */
#define DTYPE_BIT_OF_KERNEL(FORM, OP, name, T) | 1U << DTYPE_OF_##T
#define OP_SIGNATURE(unused, OP, name, count, ...) \
    {#name, count, 0 KERNELS_OF_OP(DTYPE_BIT_OF_KERNEL, OP, name, count, __VA_ARGS__)},
#define REDUCTION_SIGNATURE(REDUCER, name, T, R, words, how) \
    [REDUCE_##REDUCER][DTYPE_OF_##T] = {#name, (enum dtype)DTYPE_OF_##R, words},

static inline const struct op_signature *op_signature(enum op op)
{
    static const struct op_signature table[OP_COUNT] = {EACH_OP(OP_SIGNATURE, _) {"cast", 1, 0}};
    return &table[op];
}

static inline const struct reduction_signature *reduction_signature(enum reducer reducer,
                                                                    enum dtype dtype)
{
    static const struct reduction_signature table[REDUCER_COUNT][DTYPE_COUNT] = {
        EACH_REDUCTION(REDUCTION_SIGNATURE)};
    return &table[reducer][dtype];
}
/* clang-format on */

static inline bool op_takes(enum op op, enum dtype dtype)
{
    return op_signature(op)->dtypes >> dtype & 1;
}

/* For any operation but OP_CAST. */
static inline enum dtype op_result(enum op op, enum dtype operand)
{
    switch (op) {
    case OP_EQUAL:
    case OP_NOT_EQUAL:
    case OP_LESS:
    case OP_LESS_EQUAL:
    case OP_SIGNBIT:
        return DTYPE_BOOL;
    case OP_BITS:
        return operand == DTYPE_F64     ? DTYPE_U64
               : operand == DTYPE_F32   ? DTYPE_U32
               : dtype_is_half(operand) ? DTYPE_U16
                                        : DTYPE_U8;
    case OP_REAL:
    case OP_IMAG:
        return dtype_real(operand);
    case OP_COMPLEX:
        return operand == DTYPE_F32 ? DTYPE_C64 : DTYPE_C128;
    default:
        return operand;
    }
}

static inline bool cast_is_direct(enum dtype to, enum dtype from)
{
    return !dtype_is_complex(to) && !dtype_is_complex(from) &&
           (!dtype_is_short_float(from) || to == DTYPE_F32) &&
           (!dtype_is_storage(to) || dtype_is_float(from));
}

#endif
