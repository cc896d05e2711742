/* Binary searches without branches, and counting. */
#include "cpu/search.h"

#include "base/sizes.h"
#include "scalar/bins.h"
#include "scalar/order.h"

/* Searches go side by side, so that they wait for memory together. */
enum { ABREAST = 16, COUNTED_BLOCK = 1024 };

/* clang-format off */
#define DEFINE_SEARCH(unused, T)                                                     \
    static void search_##T(enum search_answer answer, const struct batch *batch, int64_t first) { \
        const word_##T *values = batch->arrays[BATCH_VALUES];                        \
        const word_##T *picks = (const word_##T *)batch->arrays[BATCH_PICKS] + first; \
        int64_t count = size_min(ABREAST, batch->extent.counts[BATCH_PICKS] - first); \
        int64_t length = batch->extent.counts[BATCH_VALUES], low[ABREAST], keys[ABREAST]; \
        for (int64_t i = 0; i < count; i++) {                                        \
            keys[i] = T##_sort_key(picks[i]);                                        \
            low[i] = 0;                                                              \
        }                                                                            \
        for (int64_t left = length + 1; left > 1; left -= left / 2) {                \
            for (int64_t i = 0; i < count; i++) {                                    \
                int64_t key = T##_sort_key(values[low[i] + left / 2 - 1]);           \
                low[i] += left / 2 & -(int64_t)search_passes(answer, key, keys[i]);  \
            }                                                                        \
        }                                                                            \
        if (answer != SEARCH_FOUND)                                                  \
            memcpy((int64_t *)batch->arrays[BATCH_RESULT] + first, low, (size_t)count * sizeof *low); \
        for (int64_t i = 0; answer == SEARCH_FOUND && i < count; i++)                \
            ((uint8_t *)batch->arrays[BATCH_RESULT])[first + i] =                    \
                (T##_sort_key(values[size_min(low[i], length - 1)]) == keys[i]) & !T##_bits_are_nan(picks[i]); \
    }

#define DEFINE_COUNT(T)                                                              \
    static void count_##T(const struct batch *batch, const void *block, int64_t count) { \
        const scalar_##T *edges = batch->arrays[BATCH_VALUES], *picks = block;       \
        int64_t *restrict counts = batch->arrays[BATCH_RESULT];                      \
        int64_t bins = batch->extent.counts[BATCH_RESULT];                           \
        double scale = T##_bin_scale(edges, bins);                                   \
        for (int64_t i = 0; i < count; i++) {                                        \
            int64_t bin = T##_bin(edges, bins, scale, picks[i]);                     \
            if (bin >= 0)                                                            \
                counts[bin]++;                                                       \
        }                                                                            \
    }

#define SEARCH_ENTRY(unused, T) [DTYPE_OF_##T] = search_##T,
#define COUNT_ENTRY(T) [DTYPE_OF_##T] = count_##T,

EACH_SORTED(DEFINE_SEARCH, _)
EACH_EDGE(DEFINE_COUNT)
/* clang-format on */

void search_picks(const struct primitive *primitive, const struct batch *batch)
{
    static void (*const loops[DTYPE_COUNT])(enum search_answer, const struct batch *,
                                            int64_t) = {EACH_SORTED(SEARCH_ENTRY, _)};
    for (int64_t first = 0; first < batch->extent.counts[BATCH_PICKS]; first += ABREAST)
        loops[primitive->dtype](primitive->answer, batch, first);
}

static void count_numbers(const struct batch *batch, const void *block, int64_t count)
{
    const uint64_t *picks = block, bins = (uint64_t)batch->extent.counts[BATCH_RESULT];
    int64_t *counts = batch->arrays[BATCH_RESULT];
    for (int64_t i = 0; i < count; i++)
        if (picks[i] < bins)
            counts[picks[i]]++;
}

/* Casts a block of picks to the dtype of the edges. 16-bit floats take two steps, and two blocks of
 * room. */
static void *widen(const struct kernels *kernels, enum dtype to, enum dtype from, void *picks,
                   size_t count, uint64_t *room)
{
    if (from == to)
        return picks;
    enum dtype next = dtype_is_half(from) ? DTYPE_F32 : to;
    kernels->maps->casts[next][from]((struct planes){.re = room}, &(struct planes){.re = picks},
                                     count);
    return widen(kernels, to, next, room, count, room + COUNTED_BLOCK);
}

void search_and_count(const struct kernels *kernels, const struct primitive *primitive,
                      const struct batch *batch)
{
    static void (*const loops[DTYPE_COUNT])(const struct batch *, const void *,
                                            int64_t) = {EACH_EDGE(COUNT_ENTRY)};
    uint64_t room[2 * COUNTED_BLOCK];
    char *picks = batch->arrays[BATCH_PICKS];
    for (int64_t at = 0; at < batch->extent.counts[BATCH_PICKS]; at += COUNTED_BLOCK) {
        int64_t count = size_min(COUNTED_BLOCK, batch->extent.counts[BATCH_PICKS] - at);
        const void *block =
            widen(kernels, primitive->dtype, primitive->picks,
                  picks + (size_t)at * dtype_size(primitive->picks), (size_t)count, room);
        (batch->extent.counts[BATCH_VALUES] > 0 ? loops[primitive->dtype]
                                                : count_numbers)(batch, block, count);
    }
}
