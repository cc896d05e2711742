/* The reductions whose states do not depend on the order: extremes, their places, and sums of
 * narrow integers. They need no tree, so these loops work in the elements' own width. */
#include "base/foresee.h"
#include "cpu/kernels.h"
#include "scalar/accumulate.h"
#include "scalar/half.h"

enum {
    STRIP_WIDTH = 1024,   /* columns folded at once */
    SUM_LENGTH = 1 << 15, /* 16-bit integers whose sum cannot leave 32 bits */
    PLACE_RUN = 1024      /* elements of which only the best key is noted at first */
};

SCALAR_INLINE size_t end_of(size_t first, size_t most, size_t length)
{
    return length - first < most ? length : first + most;
}

SCALAR_INLINE void put_place(uint64_t *state, size_t pitch, uint64_t key, size_t place,
                             size_t length)
{
    state[0] = key;
    state[pitch] = place;
    state[2 * pitch] = length;
}

/* clang-format off */
/* Narrow integers are their own keys. */
#define OWN_KEY(T)                                                                   \
    typedef scalar_##T key_##T;                                                      \
    SCALAR_INLINE key_##T T##_key(scalar_##T x, int flip) { return (key_##T)(x ^ flip); } \
    SCALAR_INLINE scalar_##T T##_of_key(key_##T key) { return key; }

OWN_KEY(i8) OWN_KEY(u8) OWN_KEY(i16) OWN_KEY(u16) OWN_KEY(u32)

/* The keys of 16-bit floats, as those of wider ones. */
#define HALF_KEY(T, INFINITE)                                                        \
    typedef int16_t key_##T;                                                         \
    SCALAR_INLINE key_##T T##_key(scalar_##T x, int flip) {                          \
        key_##T bits = (key_##T)x, size = (key_##T)(bits & INT16_MAX);               \
        key_##T key = (key_##T)(bits ^ (bits >> 15 & INT16_MAX) ^ flip);             \
        return (key_##T)(key ^ ((key ^ INT16_MAX) & -(size > (key_##T)(INFINITE)))); \
    }                                                                                \
    SCALAR_INLINE float T##_of_key(key_##T key) {                                    \
        return T##_to_f32((scalar_##T)(key < 0 ? key ^ INT16_MAX : key));            \
    }

HALF_KEY(f16, F16_INFINITY) HALF_KEY(bf16, BF16_INFINITY)

/* T_best_key gives the highest key of some elements, each with `zero` added. */
#define BEST_KEY(T)                                                                  \
    SCALAR_INLINE key_##T T##_best_key(const scalar_##T *x, size_t count, int flip, scalar_##T zero)

#define BEST_INTEGER_KEY(_, T)                                                       \
    BEST_KEY(T) {                                                                    \
        key_##T best = T##_key(*x + zero, flip);                                     \
        for (size_t i = 0; i < count; i++) {                                         \
            key_##T key = T##_key(x[i], flip);                                       \
            best = key > best ? key : best;                                          \
        }                                                                            \
        return best;                                                                 \
    }

/* gcc does not vectorise a loop in which a NaN chooses the key, so NaNs are noted apart. */
#define BEST_FLOAT_KEY(T, HIGHEST)                                                   \
    BEST_KEY(T) {                                                                    \
        key_##T best = -HIGHEST, nans = 0;                                           \
        for (size_t i = 0; i < count; i++) {                                         \
            key_##T bits = (key_##T)T##_to_bits(x[i] + zero);                        \
            key_##T key = bits ^ (bits >> (8 * sizeof bits - 1) & HIGHEST) ^ flip;   \
            best = key > best ? key : best;                                          \
            nans |= x[i] != x[i] ? 1 : 0;                                            \
        }                                                                            \
        return nans ? HIGHEST : best;                                                \
    }

EACH_BITWISE(BEST_INTEGER_KEY, _)
EACH_HALF(BEST_INTEGER_KEY, _)
BEST_FLOAT_KEY(f32, INT32_MAX)
BEST_FLOAT_KEY(f64, INT64_MAX)

/* The same for the run of a row from `at` on. */
#define BEST_OF_RUN(_, T)                                                            \
    SCALAR_INLINE key_##T T##_best_of_run(const scalar_##T *x, size_t at, size_t length, int flip, \
                                          scalar_##T zero) {                         \
        size_t count = end_of(at, PLACE_RUN, length) - at;                           \
        foresee(x + at, count * sizeof *x);                                          \
        return T##_best_key(x + at, count, flip, zero);                              \
    }

EACH_REAL(BEST_OF_RUN, _)
EACH_HALF(BEST_OF_RUN, _)

#define ROWS(name, T) \
    static void rows_##name##_##T(uint64_t *states, struct planes elements, size_t count, \
                                  size_t length, size_t stride)
#define COLUMNS(name, T) \
    static void columns_##name##_##T(uint64_t *states, struct planes elements, size_t count, \
                                     size_t length)
#define FOR_EACH_STRIP(T)                                                            \
    const scalar_##T *x = elements.re;                                               \
    for (size_t width, left = count; (width = left < STRIP_WIDTH ? left : STRIP_WIDTH) > 0; \
         left -= width, x += width, states += width)
#define FOR_EACH_COLUMN NO_OVERLAP for (size_t i = 0; i < width; i++)

/* A sum of bools is one word, and any other two. `PART` holds the sum of SUM_LENGTH elements. */
#define DEFINE_SUM(T, PART)                                                          \
    SCALAR_INLINE void put_sum_##T(uint64_t *state, size_t pitch, int64_t sum) {     \
        state[0] = sum_lift_i64(sum).a;                                              \
        if ((enum dtype)DTYPE_OF_##T != DTYPE_BOOL)                                  \
            state[pitch] = sum_lift_i64(sum).b;                                      \
    }                                                                                \
    ROWS(sum, T) {                                                                   \
        const scalar_##T *x = elements.re;                                           \
        for (size_t row = 0; row < count; row++, x += stride) {                      \
            int64_t sum = 0;                                                         \
            for (size_t at = 0; at < length; at += SUM_LENGTH) {                     \
                PART part = 0;                                                       \
                for (size_t j = at, end = end_of(at, SUM_LENGTH, length); j < end; j++) \
                    part += x[j];                                                    \
                sum += part;                                                         \
            }                                                                        \
            put_sum_##T(states + row, count, sum);                                   \
        }                                                                            \
    }                                                                                \
    COLUMNS(sum, T) {                                                                \
        PART parts[STRIP_WIDTH];                                                     \
        FOR_EACH_STRIP(T) {                                                          \
            for (size_t at = 0; at < length; at += SUM_LENGTH) {                     \
                FOR_EACH_COLUMN parts[i] = x[at * count + i];                        \
                for (size_t j = at + 1, end = end_of(at, SUM_LENGTH, length); j < end; j++) \
                    FOR_EACH_COLUMN parts[i] += x[j * count + i];                    \
                FOR_EACH_COLUMN                                                      \
                    put_sum_##T(states + i, count, (at > 0 ? (int64_t)states[i] : 0) + parts[i]); \
            }                                                                        \
        }                                                                            \
    }

/* The states are those of elements of dtype W. Adding -0 changes nothing, and adding 0 makes the
 * two zeros a tie. */
#define DEFINE_KEYS(name, flip, zero, T, W)                                          \
    SCALAR_INLINE key_##T key_##name##_##T(scalar_##T x) { return T##_key(x + (scalar_##T)zero, flip); } \
    SCALAR_INLINE uint64_t state_##name##_##T(key_##T key) {                         \
        return (int)DTYPE_OF_##T == (int)DTYPE_OF_##W                                \
                   ? (uint64_t)key : name##_lift_##W(T##_of_key((key_##T)(key ^ flip))).a; \
    }

#define DEFINE_EXTREME(name, flip, T, W)                                             \
    DEFINE_KEYS(name, flip, -0.0, T, W)                                              \
    ROWS(name, T) {                                                                  \
        const scalar_##T *x = elements.re;                                           \
        for (size_t row = 0; row < count; row++, x += stride) {                      \
            key_##T best = key_##name##_##T(*x);                                     \
            for (size_t at = 0; at < length; at += PLACE_RUN) {                      \
                key_##T key = T##_best_of_run(x, at, length, flip, (scalar_##T)-0.0); \
                best = key > best ? key : best;                                      \
            }                                                                        \
            states[row] = state_##name##_##T(best);                                  \
        }                                                                            \
    }                                                                                \
    COLUMNS(name, T) {                                                               \
        key_##T best[STRIP_WIDTH];                                                   \
        FOR_EACH_STRIP(T) {                                                          \
            FOR_EACH_COLUMN best[i] = key_##name##_##T(x[i]);                        \
            for (size_t j = 1; j < length; j++) {                                    \
                foresee(x + j * count, width * sizeof *x);                           \
                FOR_EACH_COLUMN {                                                    \
                    key_##T key = key_##name##_##T(x[j * count + i]);                \
                    best[i] = key > best[i] ? key : best[i];                         \
                }                                                                    \
            }                                                                        \
            FOR_EACH_COLUMN states[i] = state_##name##_##T(best[i]);                 \
        }                                                                            \
    }

#define DEFINE_PLACE(name, flip, T, W)                                               \
    DEFINE_KEYS(name, flip, 0, T, W)                                                 \
    ROWS(name, T) {                                                                  \
        const scalar_##T *x = elements.re;                                           \
        for (size_t row = 0; row < count; row++, x += stride) {                      \
            key_##T best = key_##name##_##T(*x);                                     \
            size_t run = 0;                                                          \
            for (size_t at = 0; at < length; at += PLACE_RUN) {                      \
                key_##T key = T##_best_of_run(x, at, length, flip, 0);       \
                run = key > best ? at : run;                                         \
                best = key > best ? key : best;                                      \
            }                                                                        \
            int place = PLACE_RUN;                                                   \
            for (int j = 0, end = (int)(end_of(run, PLACE_RUN, length) - run); j < end; j++) { \
                int here = j | (key_##name##_##T(x[run + (size_t)j]) != best) * PLACE_RUN; \
                place = here < place ? here : place;                                 \
            }                                                                        \
            put_place(states + row, count, state_##name##_##T(best), run + (size_t)place, length); \
        }                                                                            \
    }                                                                                \
    COLUMNS(name, T) {                                                               \
        key_##T best[STRIP_WIDTH];                                                   \
        uint32_t places[STRIP_WIDTH];                                                \
        FOR_EACH_STRIP(T) {                                                          \
            FOR_EACH_COLUMN best[i] = key_##name##_##T(x[i]), places[i] = 0;         \
            for (size_t j = 1; j < length; j++) {                                    \
                FOR_EACH_COLUMN {                                                    \
                    key_##T key = key_##name##_##T(x[j * count + i]), old = best[i]; \
                    places[i] ^= (places[i] ^ (uint32_t)j) & -(uint32_t)(key > old); \
                    best[i] = key > old ? key : old;                                 \
                }                                                                    \
            }                                                                        \
            FOR_EACH_COLUMN                                                          \
                put_place(states + i, count, state_##name##_##T(best[i]), places[i], length); \
        }                                                                            \
    }

#define EACH_SUMMED(X)                                                               \
    X(b8, int32_t) X(i8, int32_t) X(u8, int32_t) X(i16, int32_t) X(u16, int32_t)     \
    X(i32, int64_t) X(u32, int64_t)
#define EACH_ORDERED(X)                                                              \
    X(b8, i64) X(i8, i64) X(u8, i64) X(i16, i64) X(u16, i64) X(i32, i64) X(u32, i64) \
    X(i64, i64) X(u64, u64) X(f32, f32) X(f64, f64)

#define DEFINE_ORDERED(T, W)                                                         \
    DEFINE_EXTREME(min, -1, T, W) DEFINE_EXTREME(max, 0, T, W)                       \
    DEFINE_PLACE(argmin, -1, T, W) DEFINE_PLACE(argmax, 0, T, W)

#define DEFINE_HALF(_, T) DEFINE_EXTREME(min, -1, T, f32) DEFINE_EXTREME(max, 0, T, f32)

#define ENTRY(REDUCER, name, T)                                                      \
    [REDUCE_##REDUCER][DTYPE_OF_##T] = {rows_##name##_##T, columns_##name##_##T},
#define SUM_ENTRY(T, PART) ENTRY(SUM, sum, T)
#define HALF_ENTRIES(_, T) ENTRY(MIN, min, T) ENTRY(MAX, max, T)
#define ORDERED_ENTRIES(T, W)                                                        \
    ENTRY(MIN, min, T) ENTRY(MAX, max, T) ENTRY(ARGMIN, argmin, T) ENTRY(ARGMAX, argmax, T)

EACH_SUMMED(DEFINE_SUM) /* NOLINT(bugprone-signed-char-misuse): int8 is a number here */
EACH_ORDERED(DEFINE_ORDERED)
EACH_HALF(DEFINE_HALF, _)

const struct quick_fold_table KERNEL_TABLE(quick_fold_table) = {
    {EACH_SUMMED(SUM_ENTRY) EACH_ORDERED(ORDERED_ENTRIES) EACH_HALF(HALF_ENTRIES, _)}};
/* clang-format on */
