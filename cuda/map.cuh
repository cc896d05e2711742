/* The elementwise steps: one macro for each form in scalar/ops.h. */
#ifndef TENSQ_CUDA_MAP_CUH
#define TENSQ_CUDA_MAP_CUH

#include "elements.cuh"
#include "scalar/formulas.h"

/* A thread takes up to this many elements of a short formula at once, and one of a long one. */
enum { SHORT_FORMULA_ELEMENTS = 4 };

static constexpr __device__ bool is_short(op operation, size_t size)
{
    return operation == OP_EXP || operation == OP_DIVIDE ? size <= sizeof(float)
                                                         : !OP_IS_LONG(operation);
}

static constexpr __device__ unsigned elements_at_once(op operation, size_t result, size_t operand)
{
    size_t size = result > operand ? result : operand, fitting = PACK_SIZE / size;
    if (!is_short(operation, size))
        return 1;
    return fitting < SHORT_FORMULA_ELEMENTS ? (unsigned)fitting : (unsigned)SHORT_FORMULA_ELEMENTS;
}

template <class T, unsigned N> struct operand_packs {
    unsigned offset, moving;

    __device__ operand_packs(const launch_step *what, int index)
        : offset(what->operands[index]), moving(what->constants >> index & 1 ? 0 : ~0U)
    {
    }

    __device__ pack<T, N> operator[](unsigned index) const
    {
        return value_at<pack<T, N>>(offset)[index & moving];
    }
};

/* Calls formula(result, a, b, c, flags) for each element; `b` is `a` if there is one operand. The
 * last pack may reach past the elements, and what it raises there does not count. */
template <op OPERATION, int OPERANDS, class R, class T, class FLAGS, class FORMULA>
INLINE unsigned map_elements(const launch_step *what, unsigned count, FORMULA formula)
{
    constexpr unsigned N = elements_at_once(OPERATION, sizeof(R), sizeof(T));
    const operand_packs<T, N> first(what, 0), second(what, 1);
    const operand_packs<scalar_b8, N> third(what, 2);
    pack<R, N> *results = value_at<pack<R, N>>(what->result);
    unsigned flags = 0;
#pragma unroll 1
    FOR_EACH_ITEM (i, (count + N - 1) / N) {
        pack<T, N> a = first[i], b = OPERANDS > 1 ? second[i] : a;
        pack<scalar_b8, N> c = OPERANDS > 2 ? third[i] : pack<scalar_b8, N>{};
        pack<R, N> result;
#pragma unroll
        for (unsigned j = 0; j < N; j++) {
            FLAGS raised = 0;
            formula(result.at[j], a.at[j], b.at[j], c.at[j], &raised);
            flags |= i * N + j < count ? (unsigned)raised : 0;
        }
        results[i] = result;
    }
    return flags;
}

#define MAYBE __attribute__((unused))
#define PART_real 0
#define PART_imag 1

/* clang-format off */
/* `body` sets `r`, of type R, from `a` and `b`, of type A, and the bool `c`. */
#define MAP(OP, name, T, operand_count, R, A, body)                                  \
    ROUTINE unsigned map_##name##_##T(const launch_step *what, unsigned count) {            \
        using result_type = R;                                                       \
        using operand_type = A;                                                      \
        return map_elements<OP_##OP, operand_count, R, A, word_##T>(what, count,     \
            [](result_type &r, operand_type a, MAYBE operand_type b, MAYBE scalar_b8 c, \
               MAYBE word_##T *flags) { body; });                                    \
    }

#define DEFINE_UNARY(OP, name, T) \
    MAP(OP, name, T, 1, stored_##T, stored_##T, r = op_##name##_##T(a, flags))
#define DEFINE_BINARY(OP, name, T) \
    MAP(OP, name, T, 2, stored_##T, stored_##T, r = op_##name##_##T(a, b, flags))
#define DEFINE_COMPARISON(OP, name, T) \
    MAP(OP, name, T, 2, stored_b8, stored_##T, r = op_##name##_##T(a, b))
#define DEFINE_CAST(TO, FROM) \
    MAP(CAST, to_##TO, FROM, 1, stored_##TO, stored_##FROM, r = cast_##TO##_##FROM(a, flags))

#define DEFINE_CIRCULAR(OP, name, T)                                                 \
    MAP(OP, name, T, 1, stored_##T, stored_##T,                                      \
        r = math_angle_is_huge_##T(a) ? op_##name##_slowly_##T(a, flags)             \
                                      : op_##name##_##T(a, flags))

/* The quick formula runs on hard elements too, because it is the one that notes a zero divisor. */
#define DEFINE_DIVISION(OP, name, T)                                                 \
    MAP(OP, name, T, 2, stored_##T, stored_##T,                                      \
        r = op_##name##_##T(a, b, flags);                                            \
        if (T##_division_is_hard(a, b))                                              \
            r = op_##name##_slowly_##T(a, b, flags))

#define DEFINE_CANCELLING(OP, name, T)                                               \
    MAP(OP, name, T, 2, stored_##T, stored_##T,                                      \
        r = op_##name##_##T(a, b, flags);                                            \
        if (math_##name##_cancels_##T(a, b, r))                                      \
            r = op_##name##_slowly_##T(a, b, flags))

#define DEFINE_COMPLEX_UNARY(OP, name, T) \
    MAP(OP, name, T, 1, stored_##T, stored_##T, give(r, complex_##name(taken(a))))
#define DEFINE_COMPLEX_BINARY(OP, name, T) \
    MAP(OP, name, T, 2, stored_##T, stored_##T, give(r, complex_##name(taken(a), taken(b))))

/* These copy bits, so they work on words. */
template <class T> using parts = pack<T, 2>;
#define DEFINE_PART(OP, name, T) \
    MAP(OP, name, T, 1, word_##T, parts<word_##T>, r = a.at[PART_##name])
#define DEFINE_JOIN(OP, name, T) \
    MAP(OP, name, T, 2, parts<word_##T>, word_##T, r.at[0] = a; r.at[1] = b)
#define DEFINE_SELECT(OP, name, T) MAP(OP, name, T, 3, word_##T, word_##T, r = c ? a : b)
#define DEFINE_BITS(OP, name, T) MAP(OP, name, T, 1, word_##T, word_##T, r = a)
#define DEFINE_SIGN_BIT(OP, name, T) \
    MAP(OP, name, T, 1, stored_b8, word_##T, r = (stored_b8)TOP_BIT(T, a))

#define DEFINE_MAP(FORM, OP, name, T) DEFINE_##FORM(OP, name, T)
#define MAP_CASE(FORM, OP, name, T) \
    case MAP_ROUTINE(OP_##OP, DTYPE_OF_##T): return map_##name##_##T(what, count);
#define CAST_CASE(TO, FROM) \
    case CAST_ROUTINE(DTYPE_OF_##TO, DTYPE_OF_##FROM): \
        return map_to_##TO##_##FROM(what, count) ? FLAGS_OF_BAD_CAST(DTYPE_OF_##TO) : 0;

EACH_KERNEL(DEFINE_MAP)
EACH_CAST(DEFINE_CAST)

INLINE unsigned map(const launch_step *what, unsigned count)
{
    switch (what->routine) {
    EACH_KERNEL(MAP_CASE)
    EACH_CAST(CAST_CASE)
    default: return 0;
    }
}
/* clang-format on */

#endif
