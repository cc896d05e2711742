/* Sums of values that come bin by bin in any mix, with the bits of a sum of each bin's list.
 *
 * A bin has a count and a *stack*: for each bit of the count that is set, the state of a subtree
 * with that many values. Adding a subtree joins it with its left siblings, as a carry runs through
 * a binary counter. */
#ifndef TENSQ_SCALAR_SCATTER_H
#define TENSQ_SCALAR_SCATTER_H

#include "scalar/accumulate.h"

/* On the CPU a bin's values wait until they are a subtree of this level. */
enum { SCATTER_GROUP_LEVEL = 6, SCATTER_GROUP = 1 << SCATTER_GROUP_LEVEL };

SCALAR_INLINE int scatter_words(enum dtype dtype)
{
    return dtype_is_float(dtype) ? 1 : 2;
}

/* The bits of a count. */
SCALAR_INLINE int scatter_levels(int64_t count)
{
    int levels = 0;
    while (count >> levels != 0)
        levels++;
    return levels;
}

/* The bytes of a bin whose count has at most `levels` bits, with the values that wait. */
SCALAR_INLINE size_t scatter_bin_size(enum dtype dtype, int64_t levels)
{
    return (size_t)(1 + levels * scatter_words(dtype)) * sizeof(uint64_t) +
           SCATTER_GROUP * dtype_size(dtype);
}

/* clang-format off */
/* Calls X(dtype taken, dtype given, words of state, how states combine). */
#define EACH_SCATTER(X)                                                              \
    X(i64, i64, 2, wide_sum) X(u64, u64, 2, wide_sum)                                \
    X(f32, f64, 1, float_sum) X(f64, f64, 1, float_sum)

/* scatter_push_T adds a subtree of 2^level values that follows `before` others, a multiple of that.
 * scatter_total_T finishes the stack of `count` values. */
#define SCATTER_STEPS(T, R, words, how)                                              \
    SCALAR_INLINE struct state scatter_level_##T(const uint64_t *stack, int level) { \
        return state_of(stack[level * (words)], (words) > 1 ? stack[level * (words) + 1] : 0, 0, 0); \
    }                                                                                \
    SCALAR_INLINE void scatter_push_##T(uint64_t *stack, int64_t before, int level, struct state s) { \
        for (; before >> level & 1; level++)                                         \
            s = combine_##how(scatter_level_##T(stack, level), s);                   \
        stack[level * (words)] = s.a;                                                \
        if ((words) > 1)                                                             \
            stack[level * (words) + 1] = s.b;                                        \
    }                                                                                \
    SCALAR_INLINE scalar_##R scatter_total_##T(const uint64_t *stack, int64_t count, word_u64 *flags) { \
        struct state s = state_of(0, 0, 0, 0);                                       \
        bool is_first = true;                                                        \
        for (int level = 0; count >> level != 0; level++) {                          \
            if (!(count >> level & 1))                                               \
                continue;                                                            \
            s = is_first ? scatter_level_##T(stack, level)                           \
                         : combine_##how(scatter_level_##T(stack, level), s);        \
            is_first = false;                                                        \
        }                                                                            \
        return sum_finish_##T(s, flags);                                             \
    }
/* clang-format on */

EACH_SCATTER(SCATTER_STEPS)

#endif
