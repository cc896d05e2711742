/* The loop of a chain. A NaN stays one through arithmetic, so only the last is made canonical. */
#ifndef TENSQ_CPU_KERNELS_CHAINS_H
#define TENSQ_CPU_KERNELS_CHAINS_H

#include "cpu/kernels.h"
#include "cpu/kernels/fused.h"

enum { CHAIN_VECTORS = 8 };

_Static_assert(CHAIN_STRIP_SIZE % (CHAIN_VECTORS * VECTOR_SIZE) == 0, "a strip is whole rounds");

#define FOR_EACH_VECTOR UNROLLED for (int i = 0; i < CHAIN_VECTORS; i++)
#define CHAIN_CASE(OP, formula)             \
    case CHAIN_##OP:                        \
        FOR_EACH_VECTOR value[i] = formula; \
        break;

/* clang-format off */
#define DEFINE_CHAIN(T, QUIET_NAN)                                                   \
    static void chain_##T(char *result, const struct chain_step *steps, int count, size_t size) { \
        typedef scalar_##T floats __attribute__((vector_size(VECTOR_SIZE), aligned(1), may_alias)); \
        typedef word_##T words __attribute__((vector_size(VECTOR_SIZE)));            \
        for (size_t at = 0; at < size; at += (size_t)CHAIN_VECTORS * VECTOR_SIZE) {  \
            const floats *other = (const floats *)(steps->operand + (at & steps->place_mask)); \
            floats value[CHAIN_VECTORS], *out = (floats *)(result + at);             \
            FOR_EACH_VECTOR value[i] = other[i];                                     \
            for (const struct chain_step *step = steps + 1; step < steps + count; step++) { \
                other = (const floats *)(step->operand + (at & step->place_mask));   \
                switch (step->op) {                                                  \
                    CHAIN_CASE(ADD, value[i] + other[i])                             \
                    CHAIN_CASE(MULTIPLY, value[i] * other[i])                        \
                    CHAIN_CASE(SUBTRACT, value[i] - other[i])                        \
                    CHAIN_CASE(DIVIDE, value[i] / other[i])                          \
                    CHAIN_CASE(SUBTRACT_FROM, other[i] - value[i])                   \
                    CHAIN_CASE(DIVIDE_INTO, other[i] / value[i])                     \
                }                                                                    \
            }                                                                        \
            FOR_EACH_VECTOR {                                                        \
                words is_nan = (words)(value[i] != value[i]);                        \
                out[i] = (floats)(((words)value[i] & ~is_nan) | (is_nan & QUIET_NAN)); \
            }                                                                        \
        }                                                                            \
    }

DEFINE_CHAIN(f32, F32_QUIET_NAN)
DEFINE_CHAIN(f64, F64_QUIET_NAN)
/* clang-format on */

#endif
