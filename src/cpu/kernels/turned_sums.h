/* Sums whose terms lie side by side, as in a matrix times a vector. Each slot of a vector has the
 * chain of one sum, and a few terms at a time are turned in the registers to suit that. */
#ifndef TENSQ_CPU_KERNELS_TURNED_SUMS_H
#define TENSQ_CPU_KERNELS_TURNED_SUMS_H

#include "base/foresee.h"
#include "cpu/kernels/fused.h"
#include "cpu/kernels/turn.h"
#include "cpu/product/kernels.h"

#ifdef __FMA__
enum { TURNED_AHEAD = 512 }; /* bytes of each row that are asked for early */

/* turned_sums_T adds as many of the first sums as fill vectors, and returns their number. */
/* clang-format off */
#define DEFINE_TURNED_SUMS(_, T)                                                     \
    typedef scalar_##T turned_##T __attribute__((vector_size(VECTOR_SIZE)));         \
    SCALAR_INLINE void turn_terms_##T(turned_##T *terms, const scalar_##T *x, int64_t step, int part) { \
        const int64_t pitch = step * (int64_t)sizeof *x, rows = SLOTS(T) * LANE_SIZE / CACHE_LINE; \
        UNROLLED for (int64_t i = part * rows; i < (part + 1) * rows; i++)           \
            __builtin_prefetch((const char *)x + i * pitch + TURNED_AHEAD);          \
        turn_block(sizeof *x, TURN_WIDE, (char *)terms, VECTOR_SIZE, (const char *)x, pitch); \
    }                                                                                \
    SCALAR_INLINE turned_##T turned_chains_##T(const scalar_##T *a, int64_t a_step, const scalar_##T *b, \
                                               int64_t b_step, int64_t count) {      \
        enum { SIDE = LANE_SIZE / sizeof *a, PARTS = CACHE_LINE / LANE_SIZE };       \
        turned_##T chains = {0}, left[SIDE], right[SIDE];                            \
        int64_t k = 0;                                                               \
        while (k + (int64_t)SIDE * PARTS <= count) {                                 \
            UNROLLED for (int part = 0; part < PARTS; part++, k += SIDE) {           \
                turn_terms_##T(right, b + k, b_step, part);                          \
                if (a_step != 0)                                                     \
                    turn_terms_##T(left, a + k, a_step, part);                       \
                UNROLLED for (int j = 0; j < SIDE; j++) {                            \
                    if (a_step != 0)                                                 \
                        FUSE_VECTORS_##T(left[j], right[j], chains);                 \
                    else                                                             \
                        FUSE_##T(a[k + j], right[j], chains);                        \
                }                                                                    \
            }                                                                        \
        }                                                                            \
        scalar_##T rest[SLOTS(T)];                                                   \
        memcpy(rest, &chains, sizeof rest);                                          \
        for (; k < count; k++)                                                       \
            for (int64_t i = 0; i < SLOTS(T); i++)                                   \
                rest[i] = product_step_##T(rest[i], a[i * a_step + k], b[i * b_step + k]); \
        memcpy(&chains, rest, sizeof rest);                                          \
        return chains;                                                               \
    }                                                                                \
    static int64_t turned_sums_##T(struct sum_line line) {                           \
        int64_t first = 0;                                                           \
        if (line.a.term_step != 1 || line.b.term_step != 1 || line.terms < CACHE_LINE) \
            return 0;                                                                \
        for (; first + SLOTS(T) <= line.count; first += SLOTS(T)) {                  \
            const scalar_##T *a = (const scalar_##T *)line.a.data + first * line.a.step; \
            const scalar_##T *b = (const scalar_##T *)line.b.data + first * line.b.step; \
            for (int64_t k = 0; k < line.terms; k += line.chain) {                   \
                int64_t count = line.terms - k < line.chain ? line.terms - k : line.chain; \
                turned_##T chains = line.a.step == 0                                 \
                    ? turned_chains_##T(a + k, 0, b + k, line.b.step, count)         \
                    : turned_chains_##T(a + k, line.a.step, b + k, line.b.step, count); \
                for (int64_t i = 0; i < SLOTS(T); i++)                               \
                    ((double *)line.totals)[(first + i) * line.total_step] += chains[i]; \
            }                                                                        \
        }                                                                            \
        return first;                                                                \
    }

EACH_FLOAT(DEFINE_TURNED_SUMS, _)
/* clang-format on */
#else
#define turned_sums_f32(line) 0
#define turned_sums_f64(line) 0
#endif

#endif
