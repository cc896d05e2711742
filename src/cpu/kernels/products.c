/* The loops of products. A chain cannot be reordered, so vectors run across neighbouring results,
 * and where those do not lie side by side, several scalar chains overlap. */
#include "cpu/product/kernels.h"

#include "base/foresee.h"
#include "cpu/kernels/fused.h"
#include "cpu/kernels/turned_sums.h"

/* A tile takes two vectors for each row, and as many rows as leave a few registers free. */
enum {
    TILE_VECTORS = 2,
    TILE_ROWS = VECTOR_REGISTERS * 3 / 8,
    FETCH_TERMS = CACHE_LINE / FETCHED_PER_TERM,
    AHEAD = 1024,      /* bytes of the right factors that are asked for early */
    OVERLAPPED = 8,    /* scalar chains: the latency of an fma times their number in a cycle */
    ACROSS_RUN = 1024, /* chains that advance together in the first cache */
    ACROSS_TERMS = 4,  /* by this many terms at a time */
    EXACT_RUN = 64
};

#define TILE_COLUMNS(T) (TILE_VECTORS * SLOTS(T))

SCALAR_INLINE int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* clang-format off */
#define DEFINE_TILE(_, T)                                                            \
    typedef scalar_##T vector_##T __attribute__((vector_size(VECTOR_SIZE)));         \
    SCALAR_INLINE void fuse_##T(vector_##T chains[][TILE_VECTORS], const scalar_##T *a, \
                                int64_t pitch, const vector_##T *b) {                \
        vector_##T near = b[0], far = b[1];                                          \
        for (int at = 0; at < TILE_VECTORS * VECTOR_SIZE; at += CACHE_LINE)          \
            __builtin_prefetch((const char *)b + AHEAD + at);                        \
        UNROLLED for (int i = 0; i < TILE_ROWS; i++) {                               \
            FUSE_##T(a[i * pitch], near, chains[i][0]);                              \
            FUSE_##T(a[i * pitch], far, chains[i][1]);                               \
        }                                                                            \
    }                                                                                \
    typedef union { vector_##T vectors[TILE_VECTORS]; scalar_##T at[TILE_COLUMNS(T)]; } row_##T; \
    SCALAR_INLINE void chain_##T(row_##T *rows, const struct tile_factors *factors, int64_t pitch) { \
        const scalar_##T *a = (const scalar_##T *)factors->left;                     \
        const vector_##T *b = (const vector_##T *)factors->right;                    \
        vector_##T chains[TILE_ROWS][TILE_VECTORS];                                  \
        UNROLLED for (int i = 0; i < TILE_ROWS; i++)                                 \
            chains[i][0] = chains[i][1] = (vector_##T){0};                           \
        int64_t k = 0;                                                               \
        for (; k + FETCH_TERMS <= factors->terms; k += FETCH_TERMS) {                \
            for (int side = 0; side < 2; side++)                                     \
                __builtin_prefetch(factors->upcoming[side] + k * FETCHED_PER_TERM, 0, 2); \
            UNROLLED for (int j = 0; j < FETCH_TERMS; j++)                           \
                fuse_##T(chains, a + k + j, pitch, b + (k + j) * TILE_VECTORS);      \
        }                                                                            \
        for (; k < factors->terms; k++)                                              \
            fuse_##T(chains, a + k, pitch, b + k * TILE_VECTORS);                    \
        UNROLLED for (int i = 0; i < TILE_ROWS; i++) {                               \
            rows[i].vectors[0] = chains[i][0];                                       \
            rows[i].vectors[1] = chains[i][1];                                       \
        }                                                                            \
    }                                                                                \
    SCALAR_INLINE void total_##T(double *totals, const struct tile_factors *factors, \
                                 int64_t pitch, bool first) {                        \
        row_##T rows[TILE_ROWS];                                                     \
        chain_##T(rows, factors, pitch);                                             \
        for (int i = 0; i < TILE_ROWS; i++, totals += TOTALS_PITCH) {                \
            if (first)                                                               \
                memset(totals, 0, TILE_COLUMNS(T) * sizeof *totals);                 \
            _Pragma("GCC unroll 4") for (int j = 0; j < TILE_COLUMNS(T); j++)        \
                totals[j] += rows[i].at[j];                                          \
        }                                                                            \
    }                                                                                \
    static void tile_##T(double *totals, const struct tile_factors *factors, bool first) { \
        total_##T(totals, factors, LEFT_PITCH, first);                               \
    }                                                                                \
    static void tile_in_place_##T(double *totals, const struct tile_factors *factors, bool first) { \
        total_##T(totals, factors, factors->left_pitch, first);                      \
    }                                                                                \
    static void short_tile_##T(void *results, int64_t pitch, const struct tile_factors *factors) { \
        row_##T rows[TILE_ROWS];                                                     \
        chain_##T(rows, factors, LEFT_PITCH);                                        \
        for (int i = 0; i < TILE_ROWS; i++)                                          \
            _Pragma("GCC unroll 2") for (int j = 0; j < TILE_COLUMNS(T); j++)        \
                ((scalar_##T *)results)[i * pitch + j] = T##_canonical(rows[i].at[j] + 0); \
    }

#define FACTOR(T, side, i, k) ((const scalar_##T *)(side).data)[(i) * (side).step + (k) * (side).term_step]

/* The steps are arguments so that constants can take their place. */
#define DEFINE_LINE(_, T)                                                            \
    SCALAR_INLINE void advance_##T(scalar_##T *restrict chains, struct factors a, struct factors b, \
                                   int64_t first, int64_t count, int64_t k, int terms) { \
        NO_OVERLAP for (int64_t i = 0; i < count; i++) {                             \
            scalar_##T chain = chains[i];                                            \
            UNROLLED for (int j = 0; j < terms; j++)                                 \
                chain = product_step_##T(chain, FACTOR(T, a, first + i, k + j),      \
                                         FACTOR(T, b, first + i, k + j));            \
            chains[i] = chain;                                                       \
        }                                                                            \
    }                                                                                \
    SCALAR_INLINE void across_##T(struct sum_line line, int64_t a_step) {                \
        line.a.step = a_step;                                                        \
        line.b.step = 1;                                                             \
        scalar_##T chains[ACROSS_RUN];                                               \
        for (int64_t first = 0; first < line.count; first += ACROSS_RUN) {           \
            int64_t count = least(ACROSS_RUN, line.count - first);                   \
            double *totals = (double *)line.totals + first * line.total_step;        \
            for (int64_t k = 0; k < line.terms;) {                                   \
                int64_t end = least(k + line.chain, line.terms);                     \
                memset(chains, 0, (size_t)count * sizeof *chains);                   \
                for (; k + ACROSS_TERMS <= end; k += ACROSS_TERMS)                   \
                    advance_##T(chains, line.a, line.b, first, count, k, ACROSS_TERMS); \
                for (; k < end; k++)                                                 \
                    advance_##T(chains, line.a, line.b, first, count, k, 1);         \
                for (int64_t i = 0; i < count; i++)                                  \
                    totals[i * line.total_step] += chains[i];                        \
            }                                                                        \
        }                                                                            \
    }                                                                                \
    SCALAR_INLINE int64_t along_##T(struct sum_line line, int64_t a_step, int64_t first, int count) { \
        line.a.step = a_step;                                                        \
        for (; first + count <= line.count; first += count) {                        \
            double *totals = (double *)line.totals + first * line.total_step;        \
            for (int64_t k = 0; k < line.terms;) {                                   \
                scalar_##T chains[OVERLAPPED] = {0};                                 \
                for (int64_t end = least(k + line.chain, line.terms); k < end; k++)  \
                    UNROLLED for (int i = 0; i < count; i++)                         \
                        chains[i] = product_step_##T(chains[i], FACTOR(T, line.a, first + i, k), \
                                                     FACTOR(T, line.b, first + i, k)); \
                UNROLLED for (int i = 0; i < count; i++)                             \
                    totals[i * line.total_step] += chains[i];                        \
            }                                                                        \
        }                                                                            \
        return first;                                                                \
    }                                                                                \
    static unsigned line_##T(const struct sum_line *line) {                              \
        bool is_run = line->b.step == 1 && line->count >= OVERLAPPED;                \
        if (is_run && line->a.step == 0) {                                           \
            across_##T(*line, 0);                                                    \
        } else if (is_run && line->a.step == 1) {                                    \
            across_##T(*line, 1);                                                    \
        } else {                                                                     \
            int64_t done = turned_sums_##T(*line);                                   \
            done = line->a.step == 0 ? along_##T(*line, 0, done, OVERLAPPED)         \
                                     : along_##T(*line, line->a.step, done, OVERLAPPED / 2); \
            along_##T(*line, line->a.step, done, 1);                                 \
        }                                                                            \
        return 0;                                                                    \
    }

EACH_FLOAT(DEFINE_TILE, _)
EACH_FLOAT(DEFINE_LINE, _)
/* clang-format on */

SCALAR_INLINE unsigned line_exact(struct sum_line line, bool is_signed)
{
    unsigned flags = 0;
    exact_total *totals = line.totals;
    for (int64_t first = 0; first < line.count; first += EXACT_RUN)
        for (int64_t start = 0; start < line.terms; start += EXACT_RUN)
            for (int64_t i = first; i < least(first + EXACT_RUN, line.count); i++) {
                exact_total total = totals[i * line.total_step];
                for (int64_t k = start; k < least(start + EXACT_RUN, line.terms); k++)
                    total = product_step_exact(total, FACTOR(u64, line.a, i, k),
                                               FACTOR(u64, line.b, i, k), is_signed, &flags);
                totals[i * line.total_step] = total;
            }
    return flags;
}

static unsigned line_i64(const struct sum_line *line)
{
    return line_exact(*line, true);
}

static unsigned line_u64(const struct sum_line *line)
{
    return line_exact(*line, false);
}

/* Magnitudes have the order of their bits, and a maximum of integers vectorises. */
static double largest_magnitude(const double *finite, size_t count)
{
    int64_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t bits = (int64_t)(f64_to_bits(finite[i]) & ~F64_SIGN);
        largest = bits > largest ? bits : largest;
    }
    return f64_from_bits((uint64_t)largest);
}

const struct product_kernels KERNEL_TABLE(product_kernels) = {
    .tiles = {[DTYPE_F32] = {tile_f32, tile_in_place_f32, short_tile_f32, TILE_ROWS,
                             TILE_COLUMNS(f32)},
              [DTYPE_F64] = {tile_f64, tile_in_place_f64, short_tile_f64, TILE_ROWS,
                             TILE_COLUMNS(f64)}},
    .lines = {[DTYPE_I64] = line_i64,
              [DTYPE_U64] = line_u64,
              [DTYPE_F32] = line_f32,
              [DTYPE_F64] = line_f64},
    .largest_magnitude = largest_magnitude,
};
