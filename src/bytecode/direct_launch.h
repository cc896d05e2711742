/* What the launches of the *direct* kernels say. This header is C and CUDA.
 *
 * Each stands in for the interpreter in one kind of pass, with the same plane and routes and the
 * same order of operations. A thread loads a *run* of neighbours straight into its registers. */
#ifndef TENSQ_BYTECODE_DIRECT_LAUNCH_H
#define TENSQ_BYTECODE_DIRECT_LAUNCH_H

#include "scalar/ops.h"

enum {
    WARP_THREADS = 32,
    RUN_LENGTH = 16, /* of a fold or a softmax */
    FOLD_LEVELS = 3, /* of the tree, that a thread climbs over its runs */
    FOLD_ROUNDS = 1 << FOLD_LEVELS,
    SMALL_STATE_WORDS = 2, /* larger states have a kernel with more registers and fewer threads */
    CHAIN_RUN_LENGTH = 8,
    CHAIN_INPUTS_MAX = 3,
    CHAIN_LINKS_MAX = 24
};

/* clang-format off */
#define DIRECT_EXTREMES(X, S, T) X(MIN, min, S, T, 1, highest) X(MAX, max, S, T, 1, highest)
#define DIRECT_FLOAT_FOLDS(X, S, T)                                                  \
    X(SUM, sum, S, T, 1, float_sum) X(PROD, prod, S, T, 2, float_product)            \
    X(ARGMIN, argmin, S, T, 3, place) X(ARGMAX, argmax, S, T, 3, place)              \
    X(DEVIATION, deviation, S, f64, 4, moments) DIRECT_EXTREMES(X, S, T)

/* Calls X(REDUCER, name, dtype loaded, dtype folded, words of state, how states combine). */
#define EACH_DIRECT_FOLD(X)                                                          \
    DIRECT_FLOAT_FOLDS(X, f32, f32) DIRECT_FLOAT_FOLDS(X, f64, f64)                  \
    X(SUM, sum, f16, f32, 1, float_sum) DIRECT_EXTREMES(X, f16, f32)                 \
    X(SUM, sum, bf16, f32, 1, float_sum) DIRECT_EXTREMES(X, bf16, f32)               \
    X(SUM, sum, i32, i64, 2, wide_sum) DIRECT_EXTREMES(X, i32, i32)                  \
    X(SUM, sum, i64, i64, 2, wide_sum) DIRECT_EXTREMES(X, i64, i64)

/* Calls X(LINK, OP, name, its first operand, its second). A link changes the `value` so far. */
#define EACH_CHAIN_FORMULA(X)                                                        \
    X(ADD, ADD, add, value, other) X(MULTIPLY, MULTIPLY, multiply, value, other)     \
    X(MINIMUM, MINIMUM, minimum, value, other) X(MAXIMUM, MAXIMUM, maximum, value, other) \
    X(SUBTRACT, SUBTRACT, subtract, value, other) X(DIVIDE, DIVIDE, divide, value, other) \
    X(SUBTRACT_FROM, SUBTRACT, subtract, other, value) X(DIVIDE_INTO, DIVIDE, divide, other, value)

#define LINK_ENUMERATOR(LINK, ...) LINK_##LINK,
enum link_kind { EACH_CHAIN_FORMULA(LINK_ENUMERATOR) LINK_TAKE, LINK_ROUND, LINK_QUIET_ROUND };
/* clang-format on */

/* Where a link's other operand is. Those below CHAIN_INPUTS_MAX are the inputs. */
enum { OTHER_VALUE = CHAIN_INPUTS_MAX, OTHER_CONSTANT, OTHER_FLOATS };

struct chain_link {
    uint8_t kind, other;
    uint16_t route; /* of floats: an operand that is loaded as float32 */
    float constant;
};

/* A map of 16-bit floats that needs only one value at a time. */
struct half_chain {
    struct chain_link links[CHAIN_LINKS_MAX];
    uint16_t inputs[CHAIN_INPUTS_MAX], store; /* routes */
    uint8_t link_count, input_count, dtype;
};

#endif
