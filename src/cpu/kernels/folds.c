/* The reduction loops. They are written once over the steps of a reduction, and inlined into a
 * set of kernels for each row of scalar/reducers.h. */
#include "cpu/kernels.h"
#include "scalar/accumulate.h"

#ifdef __AVX2__
#include "cpu/kernels/float_tree.h"
#include "cpu/kernels/moment_tree.h"
#endif

enum {
    RUN_LENGTH = 4096, /* elements of a row folded at once; their states stay in the L1 cache */
    STRIP_WIDTH = 256  /* columns folded at once */
};

struct steps {
    enum reducer reducer;
    enum dtype dtype;
    int words;
    bool any_order; /* so a four need not be neighbours, which spares shuffling the slots */
    struct state (*lift)(struct planes elements, size_t at);
    struct state (*lift4)(struct planes elements, size_t at, size_t step);
    struct state (*combine)(struct state p, struct state q);
};

/* State number i of those whose words are `pitch` apart. */
SCALAR_INLINE struct state get(int words, const uint64_t *states, size_t pitch, size_t i)
{
    return state_of(states[i], words > 1 ? states[pitch + i] : 0,
                    words > 2 ? states[2 * pitch + i] : 0, words > 3 ? states[3 * pitch + i] : 0);
}

SCALAR_INLINE void put(int words, uint64_t *states, size_t pitch, size_t i, struct state state)
{
    states[i] = state.a;
    if (words > 1)
        states[pitch + i] = state.b;
    if (words > 2)
        states[2 * pitch + i] = state.c;
    if (words > 3)
        states[3 * pitch + i] = state.d;
}

/* Climbs two levels of the tree: each four states become one, and so do any left over. */
SCALAR_INLINE size_t climb(struct steps s, uint64_t *to, const uint64_t *from, size_t pitch,
                           size_t count)
{
    size_t fours = count / 4, step = s.any_order ? fours : 1;
    NO_OVERLAP
    for (size_t i = 0; i < fours; i++) {
        size_t at = s.any_order ? i : 4 * i;
        struct state left =
            s.combine(get(s.words, from, pitch, at), get(s.words, from, pitch, at + step));
        struct state right = s.combine(get(s.words, from, pitch, at + 2 * step),
                                       get(s.words, from, pitch, at + 3 * step));
        put(s.words, to, pitch, i, s.combine(left, right));
    }
    if (count % 4 == 0)
        return fours;
    struct state rest = get(s.words, from, pitch, 4 * fours);
    for (size_t i = 4 * fours + 1; i < count; i++)
        rest = s.combine(rest, get(s.words, from, pitch, i));
    put(s.words, to, pitch, fours, rest);
    return fours + 1;
}

/* The tree over `length` elements from `at` on, at most RUN_LENGTH. */
SCALAR_INLINE struct state fold_run(struct steps s, struct planes elements, size_t at,
                                    size_t length)
{
#ifdef __AVX2__
    _Static_assert((int)RUN_LENGTH <= FLOAT_TREE_MOST, "a run must fit float_tree");
    if ((s.reducer == REDUCE_SUM || s.reducer == REDUCE_PROD) &&
        (s.dtype == DTYPE_F32 || s.dtype == DTYPE_F64) && length >= FLOAT_TREE_LEAST)
        return float_tree(s.reducer == REDUCE_PROD, s.dtype == DTYPE_F32, elements.re, at, length);
#endif
    enum { PITCH = RUN_LENGTH / 4 + 8 };
    _Alignas(64) uint64_t levels[2][STATE_WORDS_MAX * PITCH];
    size_t ahead = 0; /* states of the second level that are made at once */
#ifdef __AVX2__
    if (s.reducer == REDUCE_DEVIATION) {
        ahead = moment_tree(s.dtype == DTYPE_F32, levels[1], PITCH, elements.re, at, length);
        at += ahead * MOMENT_RUN;
        length -= ahead * MOMENT_RUN;
    }
#endif
    size_t count = length / 4;
    NO_OVERLAP
    for (size_t i = 0; i < count; i++)
        put(s.words, levels[0], PITCH, i,
            s.any_order ? s.lift4(elements, at + i, count) : s.lift4(elements, at + 4 * i, 1));
    if (length % 4 != 0 || count + ahead == 0) {
        struct state rest = s.lift(elements, at + 4 * count);
        for (size_t i = 4 * count + 1; i < length; i++)
            rest = s.combine(rest, s.lift(elements, at + i));
        put(s.words, levels[0], PITCH, count++, rest);
    }
    int level = ahead > 0;
    if (ahead > 0)
        count = ahead + climb(s, levels[1] + ahead, levels[0], PITCH, count);
    for (; count > 1; level ^= 1)
        count = climb(s, levels[level ^ 1], levels[level], PITCH, count);
    return get(s.words, levels[level], PITCH, 0);
}

/* Subtrees wait on a stack for their right siblings, as the digits of a binary counter do. */
SCALAR_INLINE void fold_rows(struct steps s, uint64_t *states, struct planes elements, size_t count,
                             size_t length, size_t stride)
{
    for (size_t row = 0; row < count; row++) {
        struct state stack[FOLD_LEVELS], state = {0};
        int depth = 0;
        for (size_t run = 0, at = 0; at < length; run++, at += RUN_LENGTH) {
            bool last = length - at <= RUN_LENGTH;
            state = fold_run(s, elements, row * stride + at, last ? length - at : RUN_LENGTH);
            for (size_t carry = run; depth > 0 && (last || carry % 2 == 1); carry /= 2)
                state = s.combine(stack[--depth], state);
            stack[depth++] = state;
        }
        put(s.words, states, count, row, state);
    }
}

SCALAR_INLINE void combine_runs(struct steps s, uint64_t *to, size_t to_pitch, const uint64_t *left,
                                const uint64_t *right, size_t pitch, size_t count)
{
    NO_OVERLAP
    for (size_t i = 0; i < count; i++)
        put(s.words, to, to_pitch, i,
            s.combine(get(s.words, left, pitch, i), get(s.words, right, pitch, i)));
}

/* Lifts `rows` rows, one to four or eight, into a state for each of `width` columns. */
SCALAR_INLINE void lift_rows(struct steps s, uint64_t *to, size_t pitch, struct planes elements,
                             size_t at, size_t step, size_t rows, size_t width)
{
    if (rows == 8) {
        NO_OVERLAP
        for (size_t i = 0; i < width; i++)
            put(s.words, to, pitch, i,
                s.combine(s.lift4(elements, at + i, step),
                          s.lift4(elements, at + 4 * step + i, step)));
    } else if (rows == 4) {
        NO_OVERLAP
        for (size_t i = 0; i < width; i++)
            put(s.words, to, pitch, i, s.lift4(elements, at + i, step));
    } else if (rows == 3) {
        NO_OVERLAP
        for (size_t i = 0; i < width; i++)
            put(s.words, to, pitch, i,
                s.combine(s.combine(s.lift(elements, at + i), s.lift(elements, at + step + i)),
                          s.lift(elements, at + 2 * step + i)));
    } else if (rows == 2) {
        NO_OVERLAP
        for (size_t i = 0; i < width; i++)
            put(s.words, to, pitch, i,
                s.combine(s.lift(elements, at + i), s.lift(elements, at + step + i)));
    } else {
        NO_OVERLAP
        for (size_t i = 0; i < width; i++)
            put(s.words, to, pitch, i, s.lift(elements, at + i));
    }
}

SCALAR_INLINE void fold_columns(struct steps s, uint64_t *states, struct planes elements,
                                size_t count, size_t length)
{
    _Alignas(64) uint64_t stack[FOLD_LEVELS][STATE_WORDS_MAX * STRIP_WIDTH];
    for (size_t column = 0; column < count; column += STRIP_WIDTH) {
        size_t width = count - column < STRIP_WIDTH ? count - column : STRIP_WIDTH;
        int top = 0;
        for (size_t row = 0, rows; row < length; row += rows, top++) {
            rows = length - row >= 8 ? 8 : length - row > 4 ? 4 : length - row;
            /* The step that completes the tree writes straight to the result. */
            bool last = row + rows == length, done = last && top == 0;
            lift_rows(s, done ? states + column : stack[top], done ? count : STRIP_WIDTH, elements,
                      row * count + column, count, rows, width);
            for (size_t carry = rows == 8 ? row / 8 : 0; top > 0 && (last || carry % 2 == 1);
                 carry /= 2, top--) {
                done = last && top == 1;
                combine_runs(s, done ? states + column : stack[top - 1], done ? count : STRIP_WIDTH,
                             stack[top - 1], stack[top], STRIP_WIDTH, width);
            }
        }
    }
}

/* clang-format off */
#define REAL_ACCESS(unused, T)                                                       \
    SCALAR_INLINE scalar_##T read_##T(struct planes p, size_t i) { return ((scalar_##T *)p.re)[i]; } \
    SCALAR_INLINE void write_##T(struct planes p, size_t i, scalar_##T x) { ((scalar_##T *)p.re)[i] = x; }

EACH_REAL(REAL_ACCESS, _)

SCALAR_INLINE struct complex128 read_c128(struct planes p, size_t i)
{
    return (struct complex128){((double *)p.re)[i], ((double *)p.im)[i]};
}

SCALAR_INLINE void write_c128(struct planes p, size_t i, struct complex128 z)
{
    ((double *)p.re)[i] = z.re;
    ((double *)p.im)[i] = z.im;
}

#define STEPS(REDUCER, name, T, words, how)                                          \
    (struct steps){REDUCE_##REDUCER, (enum dtype)DTYPE_OF_##T, words, ANY_ORDER_##how,  \
                   lift_##name##_##T, lift4_##name##_##T, combine_##how}

#define DEFINE_LOOPS(REDUCER, name, T, words, how)                                   \
    SCALAR_INLINE struct state lift_##name##_##T(struct planes p, size_t at) {       \
        return name##_lift_##T(read_##T(p, at));                                     \
    }                                                                                \
    SCALAR_INLINE struct state lift4_##name##_##T(struct planes p, size_t at, size_t step) { \
        return name##_lift4_##T(read_##T(p, at), read_##T(p, at + step),             \
                                read_##T(p, at + 2 * step), read_##T(p, at + 3 * step)); \
    }                                                                                \
    static void rows_##name##_##T(uint64_t *states, struct planes elements, size_t count, \
                                  size_t length, size_t stride) {                    \
        fold_rows(STEPS(REDUCER, name, T, words, how), states, elements, count, length, stride); \
    }                                                                                \
    static void columns_##name##_##T(uint64_t *states, struct planes elements, size_t count, \
                                     size_t length) {                                \
        fold_columns(STEPS(REDUCER, name, T, words, how), states, elements, count, length);   \
    }

#define DEFINE_FOLDS(REDUCER, name, T, R, words, how)                                \
    DEFINE_LOOPS(REDUCER, name, T, words, how)                                       \
    static void join_##name##_##T(uint64_t *left, const uint64_t *right, size_t count) { \
        combine_runs(STEPS(REDUCER, name, T, words, how), left, count, left, right, count, count); \
    }                                                                                \
    static unsigned finish_##name##_##T(struct planes result, const uint64_t *states, size_t count) { \
        uint64_t flags = 0;                                                          \
        NO_OVERLAP for (size_t i = 0; i < count; i++)                                \
            write_##R(result, i, name##_finish_##T(get(words, states, count, i), &flags)); \
        return (unsigned)flags;                                                      \
    }

#define FOLD_ENTRY(REDUCER, name, T, ...)                                            \
    [REDUCE_##REDUCER][DTYPE_OF_##T] = {{rows_##name##_##T, columns_##name##_##T},   \
                                        join_##name##_##T, finish_##name##_##T},

EACH_REDUCTION(DEFINE_FOLDS)

/* These read float32 in place of its cast; see program_widened_load. */
LIFT(deviation, f32) { return deviation_lift_f64(x); }
PLAIN_LIFT4(deviation, moments, f32)
DEFINE_LOOPS(DEVIATION, deviation, f32, 4, moments)

const struct fold_table KERNEL_TABLE(fold_table) = {{
    EACH_REDUCTION(FOLD_ENTRY)
    [REDUCE_DEVIATION][DTYPE_F32] = {{rows_deviation_f32, columns_deviation_f32}},
}};
/* clang-format on */
