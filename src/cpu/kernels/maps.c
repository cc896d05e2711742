/* The elementwise loops: one macro for each form in scalar/ops.h. */
#include "cpu/kernels.h"
#include "cpu/kernels/chains.h"
#include "cpu/kernels/halves.h"
#include "cpu/kernels/staged.h"
#include "scalar/formulas.h"

typedef float part_c64;
typedef double part_c128;
#define ROUND_PART_c64(x) f32_canonical((float)(x))
#define ROUND_PART_c128(x) f64_canonical(x)
#define PART_real re
#define PART_imag im

/* clang-format off */
#define KERNEL(name, T) \
    static unsigned map_##name##_##T(struct planes result, const struct planes *operands, size_t count)
#define FOR_EACH_ELEMENT NO_OVERLAP for (size_t i = 0; i < count; i++)

/* The loop for a formula of `a[i]` and perhaps `b[i]`, the operand numbered `last`. */
#define LOOP(R, T, last, value)                                                      \
    scalar_##R *out = result.re;                                                     \
    __attribute__((unused)) const scalar_##T *a = operands[0].re, *b = operands[last].re; \
    word_##T flags = 0;                                                              \
    FOR_EACH_ELEMENT out[i] = value;

/* Hard elements are rare, so the first pass only notes whether there are any. */
#define TWO_PASSES(T, last, is_hard, quick, slow)                                    \
    word_##T any_hard = 0;                                                           \
    LOOP(T, T, last, (any_hard |= is_hard ? 1 : 0, quick))                           \
    for (size_t i = 0; any_hard && i < count; i++)                                   \
        if (is_hard)                                                                 \
            out[i] = slow;

#define DEFINE_UNARY(name, T) \
    KERNEL(name, T) { LOOP(T, T, 0, op_##name##_##T(a[i], &flags)) return flags; }
#define DEFINE_BINARY(name, T) \
    KERNEL(name, T) { LOOP(T, T, 1, op_##name##_##T(a[i], b[i], &flags)) return flags; }
#define DEFINE_COMPARISON(name, T) \
    KERNEL(name, T) { LOOP(b8, T, 1, op_##name##_##T(a[i], b[i])) return flags; }

#define DEFINE_CAST(TO, FROM)                                                        \
    KERNEL(to_##TO, FROM) {                                                          \
        scalar_##TO *out = result.re;                                                \
        const scalar_##FROM *a = operands[0].re;                                     \
        word_##FROM flags = 0;                                                       \
        bool overflowed = false;                                                     \
        size_t done = halves_cast((enum dtype)DTYPE_OF_##TO, (enum dtype)DTYPE_OF_##FROM, out, a, \
                                  count, &overflowed);                               \
        NO_OVERLAP for (size_t i = done; i < count; i++)                             \
            out[i] = cast_##TO##_##FROM(a[i], &flags);                               \
        return flags || overflowed ? FLAGS_OF_BAD_CAST(DTYPE_OF_##TO) : 0;           \
    }

#define DEFINE_CIRCULAR(name, T)                                                     \
    KERNEL(name, T) {                                                                \
        TWO_PASSES(T, 0, math_angle_is_huge_##T(a[i]), op_##name##_##T(a[i], &flags), \
                   op_##name##_slowly_##T(a[i], &flags))                             \
        return flags;                                                                \
    }

#define DEFINE_DIVISION(name, T)                                                     \
    KERNEL(name, T) {                                                                \
        TWO_PASSES(T, 1, T##_division_is_hard(a[i], b[i]), op_##name##_##T(a[i], b[i], &flags), \
                   op_##name##_slowly_##T(a[i], b[i], &flags))                       \
        return flags;                                                                \
    }

#define DEFINE_CANCELLING(name, T)                                                   \
    KERNEL(name, T) {                                                                \
        word_##T any_hard = 0;                                                       \
        LOOP(T, T, 1, op_##name##_##T(a[i], b[i], &flags))                           \
        FOR_EACH_ELEMENT any_hard |= math_##name##_cancels_##T(a[i], b[i], out[i]) ? 1 : 0; \
        for (size_t i = 0; any_hard && i < count; i++)                               \
            if (math_##name##_cancels_##T(a[i], b[i], out[i]))                       \
                out[i] = op_##name##_slowly_##T(a[i], b[i], &flags);                 \
        return flags;                                                                \
    }

#define COMPLEX_KERNEL(name, T, last, value)                                         \
    KERNEL(name, T) {                                                                \
        part_##T *re = result.re, *im = result.im;                                   \
        const part_##T *a_re = operands[0].re, *a_im = operands[0].im;               \
        const part_##T *b_re = operands[last].re, *b_im = operands[last].im;         \
        FOR_EACH_ELEMENT {                                                           \
            __attribute__((unused)) struct complex128 a = {a_re[i], a_im[i]}, b = {b_re[i], b_im[i]}; \
            struct complex128 z = value;                                             \
            re[i] = ROUND_PART_##T(z.re);                                            \
            im[i] = ROUND_PART_##T(z.im);                                            \
        }                                                                            \
        return 0;                                                                    \
    }

#define DEFINE_COMPLEX_UNARY(name, T) COMPLEX_KERNEL(name, T, 0, complex_##name(a))
#define DEFINE_COMPLEX_BINARY(name, T) COMPLEX_KERNEL(name, T, 1, complex_##name(a, b))

#define DEFINE_PART(name, T)                                                         \
    KERNEL(name, T) {                                                                \
        memcpy(result.re, operands[0].PART_##name, count * sizeof(part_##T));        \
        return 0;                                                                    \
    }

#define DEFINE_JOIN(name, T)                                                         \
    KERNEL(name, T) {                                                                \
        memcpy(result.re, operands[0].re, count * sizeof(scalar_##T));               \
        memcpy(result.im, operands[1].re, count * sizeof(scalar_##T));               \
        return 0;                                                                    \
    }

#define DEFINE_SELECT(name, T)                                                       \
    KERNEL(name, T) {                                                                \
        scalar_##T *out = result.re;                                                 \
        const scalar_##T *a = operands[0].re, *b = operands[1].re;                   \
        const scalar_b8 *first = operands[2].re;                                     \
        FOR_EACH_ELEMENT {                                                           \
            scalar_##T x = a[i], y = b[i];                                           \
            out[i] = first[i] ? x : y;                                               \
        }                                                                            \
        return 0;                                                                    \
    }

#define DEFINE_SIGN_BIT(name, T)                                                     \
    KERNEL(name, T) {                                                                \
        scalar_b8 *out = result.re;                                                  \
        const scalar_##T *a = operands[0].re;                                        \
        FOR_EACH_ELEMENT {                                                           \
            word_##T bits;                                                           \
            memcpy(&bits, &a[i], sizeof bits);                                       \
            out[i] = (scalar_b8)TOP_BIT(T, bits);                                    \
        }                                                                            \
        return 0;                                                                    \
    }

#define DEFINE_BITS(name, T)                                                         \
    KERNEL(name, T) {                                                                \
        memcpy(result.re, operands[0].re, count * sizeof(scalar_##T));               \
        return 0;                                                                    \
    }

#define DEFINE_KERNEL(FORM, OP, name, T) DEFINE_##FORM(name, T)
#define KERNEL_ENTRY(FORM, OP, name, T) \
    [OP_##OP][DTYPE_OF_##T] = STAGED_OR(map_##name##_##T, OP_##OP, DTYPE_OF_##T),
#define CAST_ENTRY(TO, FROM) [DTYPE_OF_##TO][DTYPE_OF_##FROM] = map_to_##TO##_##FROM,

EACH_KERNEL(DEFINE_KERNEL)
EACH_CAST(DEFINE_CAST)

const struct map_kernels KERNEL_TABLE(map_kernels) = {
    .chains = {[DTYPE_F32] = chain_f32, [DTYPE_F64] = chain_f64},
    .ops = {EACH_KERNEL(KERNEL_ENTRY)},
    .casts = {EACH_CAST(CAST_ENTRY)},
};
/* clang-format on */
