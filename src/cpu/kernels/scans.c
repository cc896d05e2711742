/* The loops of each row of the scans. */
#include "base/sizes.h"
#include "cpu/kernels/float_scans.h"
#include "cpu/order_kernels.h"
#include "scalar/scan.h"

/* Each step of a run waits for the one before, so several runs take turns. A turn fills a line of
 * the cache: stores that hop between lines are slow. */
enum { ABREAST = 4, GROUP = ABREAST * SCAN_RUN, TURN = 8 };

SCALAR_INLINE struct state state_at(const uint64_t *state, size_t pitch, int words)
{
    return state_of(state[0], words > 1 ? state[pitch] : 0, words > 2 ? state[2 * pitch] : 0, 0);
}

SCALAR_INLINE void put_state(uint64_t *state, size_t pitch, int words, struct state s)
{
    state[0] = s.a;
    if (words > 1)
        state[pitch] = s.b;
    if (words > 2)
        state[2 * pitch] = s.c;
}

/* clang-format off */
#define DEFINE_SCAN(REDUCER, name, T, R, words, how)                                 \
    SCALAR_INLINE struct state steps_##name##_##T(struct state run, bool starts, uint64_t *restrict states, \
                                                  size_t pitch, const scalar_##T *values, size_t count) { \
        if (starts)                                                                  \
            put_state(states, pitch, words, run = name##_lift_##T(values[0]));       \
        for (size_t i = starts; i < count; i++)                                      \
            put_state(states + i, pitch, words, run = combine_##how(run, name##_lift_##T(values[i]))); \
        return run;                                                                  \
    }                                                                                \
    static void runs_##name##_##T(uint64_t *states, size_t pitch, const void *from, size_t count) { \
        const scalar_##T *values = from;                                             \
        struct state run[ABREAST] = {{0}};                                           \
        size_t at = 0;                                                               \
        for (; at + GROUP <= count; at += GROUP) {                                   \
            for (size_t j = 0, i = at; j < ABREAST; j++, i += SCAN_RUN)              \
                run[j] = steps_##name##_##T(run[j], true, states + i, pitch, values + i, TURN); \
            for (size_t turn = at + TURN; turn < at + SCAN_RUN; turn += TURN)        \
                for (size_t j = 0, i = turn; j < ABREAST; j++, i += SCAN_RUN)        \
                    run[j] = steps_##name##_##T(run[j], false, states + i, pitch, values + i, TURN); \
        }                                                                            \
        for (; at < count; at += SCAN_RUN)                                           \
            steps_##name##_##T(run[0], true, states + at, pitch, values + at,        \
                               count - at < SCAN_RUN ? count - at : SCAN_RUN);       \
    }                                                                                \
    static struct state carry_##name##_##T(struct state before, const uint64_t *state, size_t pitch) { \
        return name##_carry_##T(before, state_at(state, pitch, words));              \
    }                                                                                \
    static unsigned finish_##name##_##T(void *to, struct state before, const uint64_t *states, \
                                        size_t pitch, size_t count) {                \
        scalar_##R *restrict results = to;                                           \
        word_u64 flags = 0;                                                          \
        for (size_t i = 0; !before.d && i < count; i++)                              \
            results[i] = name##_prefix_##T(state_at(states + i, pitch, words), &flags); \
        for (size_t i = 0; before.d && i < count; i++)                               \
            results[i] = name##_prefix_##T(combine_##how(before, state_at(states + i, pitch, words)), &flags); \
        return (unsigned)flags;                                                      \
    }
/* clang-format on */

/* Fewer columns than this fill no vector, so sums go down them one by one. They go in unrolled
 * stretches, because between the rounds of a loop gcc moves a state to an integer register. */
enum { FEW_COLUMNS = 8, STRETCH = 8 };

/* How many rows go at once, from this row of a matrix, which is `done` rows into the block: whole
 * stretches that are inside a run, or else one. */
SCALAR_INLINE size_t rows_at_once(enum reducer reducer, struct column_block block, int64_t row,
                                  size_t done)
{
    if (reducer != REDUCE_SUM || block.columns >= FEW_COLUMNS || row % SCAN_RUN == 0)
        return 1;
    int64_t left = size_min(size_min(SCAN_RUN - row % SCAN_RUN, block.length - row),
                            (int64_t)(block.rows - done));
    return (size_t)size_max(left - left % STRETCH, 1);
}

/* clang-format off */
/* The bools are arguments so that constants can take their place. */
#define DEFINE_SCAN_DOWN(REDUCER, name, T, R, words, how)                            \
    SCALAR_INLINE word_u64 row_##name##_##T(scalar_##R *results, const scalar_##T *values, \
                                            struct column_block block, bool starts, bool follows) { \
        const uint64_t *before = block.states + (words) * block.pitch;               \
        word_u64 flags = 0;                                                          \
        NO_OVERLAP for (size_t i = 0; i < block.columns; i++) {                      \
            struct state s = name##_lift_##T(values[i]);                             \
            if (!starts)                                                             \
                s = combine_##how(state_at(block.states + i, block.pitch, words), s); \
            put_state(block.states + i, block.pitch, words, s);                      \
            if (follows)                                                             \
                s = combine_##how(state_at(before + i, block.pitch, words), s);      \
            results[i] = name##_prefix_##T(s, &flags);                               \
        }                                                                            \
        return flags;                                                                \
    }                                                                                \
    SCALAR_INLINE word_u64 columns_##name##_##T(scalar_##R *results, const scalar_##T *values, \
                                                struct column_block block, size_t rows, bool follows) { \
        const uint64_t *befores = block.states + (words) * block.pitch;              \
        word_u64 flags = 0;                                                          \
        for (size_t i = 0; i < block.columns; i++) {                                 \
            struct state s = state_at(block.states + i, block.pitch, words);         \
            struct state before = follows ? state_at(befores + i, block.pitch, words) : s; \
            for (size_t row = 0, at = i; row < rows; row += STRETCH)                 \
                UNROLLED for (size_t j = 0; j < STRETCH; j++, at += block.columns) { \
                    s = combine_##how(s, name##_lift_##T(values[at]));               \
                    results[at] = name##_prefix_##T(follows ? combine_##how(before, s) : s, &flags); \
                }                                                                    \
            put_state(block.states + i, block.pitch, words, s);                      \
        }                                                                            \
        return flags;                                                                \
    }                                                                                \
    static void end_run_##name##_##T(const struct column_block *block, bool follows) { \
        uint64_t *before = block->states + (words) * block->pitch;                   \
        for (size_t i = 0; i < block->columns; i++) {                                \
            struct state s = state_at(block->states + i, block->pitch, words);       \
            if (follows)                                                             \
                s = combine_##how(state_at(before + i, block->pitch, words), s);     \
            put_state(before + i, block->pitch, words, s);                           \
        }                                                                            \
    }                                                                                \
    static unsigned down_##name##_##T(void *to, const void *from, const struct column_block *given) { \
        const struct column_block block = *given;                                    \
        scalar_##R *results = to;                                                    \
        const scalar_##T *values = from;                                             \
        word_u64 flags = 0;                                                          \
        int64_t row = block.first_row;                                               \
        for (size_t done = 0, rows; done < block.rows; done += rows) {               \
            bool starts = row % SCAN_RUN == 0, follows = row >= SCAN_RUN;            \
            rows = rows_at_once(REDUCE_##REDUCER, block, row, done);                 \
            if (starts && follows)                                                   \
                end_run_##name##_##T(given, row > SCAN_RUN);                         \
            flags |= rows > 1 ? follows ? columns_##name##_##T(results, values, block, rows, true) \
                                        : columns_##name##_##T(results, values, block, rows, false) \
                     : starts ? follows ? row_##name##_##T(results, values, block, true, true) \
                                        : row_##name##_##T(results, values, block, true, false) \
                     : follows ? row_##name##_##T(results, values, block, false, true) \
                               : row_##name##_##T(results, values, block, false, false); \
            results += rows * block.columns;                                         \
            values += rows * block.columns;                                          \
            row = row + (int64_t)rows < block.length ? row + (int64_t)rows : 0;      \
        }                                                                            \
        return (unsigned)flags;                                                      \
    }

#define SCAN_ENTRY(REDUCER, name, T, ...) \
    [REDUCE_##REDUCER][DTYPE_OF_##T] = {runs_##name##_##T, carry_##name##_##T, finish_##name##_##T, \
                                        down_##name##_##T},

EACH_SCAN(DEFINE_SCAN)
EACH_SCAN(DEFINE_SCAN_DOWN)

const struct scan_table KERNEL_TABLE(scan_table) = {
    {EACH_SCAN(SCAN_ENTRY)}, {sum_runs_f32, finish_runs_f32}, {sum_runs_f64, finish_runs_f64}};
/* clang-format on */
