/* Binary searches without branches, and counting. */
#include "cpu/search.h"

#include <limits.h>

#include "base/sizes.h"
#include "cpu/order_kernels.h"
#include "scalar/bins.h"
#include "scalar/order.h"

/* Searches go side by side, so that they wait for memory together. */
enum { ABREAST = 16, COUNTED_BLOCK = 1024 };

struct search {
    enum search_answer answer;
    const void *values, *picks;
    void *answers;
    int64_t length;
    bool has_nans; /* in its dtype; their key is found nowhere */
    int64_t nan_key;
};

/* All ones if a search passes. It is hidden from clang, which would make a jump of it. */
SCALAR_INLINE int64_t passing_mask(enum search_answer answer, int64_t met, int64_t key)
{
    int64_t mask = -(int64_t)search_passes(answer, met, key);
    __asm__("" : "+r"(mask));
    return mask;
}

/* clang-format off */
#define DEFINE_SEARCH(unused, T)                                                     \
    SCALAR_INLINE void descend_##T(const word_##T *values, int64_t length, const int64_t *keys, \
                                   int64_t *low, enum search_answer answer) {        \
        for (int64_t left = length + 1; left > 1; left -= left / 2) {                \
            const word_##T *middle = values + left / 2 - 1;                          \
            UNROLLED                                                                 \
            for (int64_t i = 0; i < ABREAST; i++)                                    \
                low[i] += left / 2 & passing_mask(answer, T##_sort_key(middle[low[i]]), keys[i]); \
        }                                                                            \
    }                                                                                \
    static void search_##T(const struct search *search, int64_t first, int64_t count) { \
        const word_##T *values = search->values, *picks = (const word_##T *)search->picks + first; \
        int64_t length = search->length, low[ABREAST] = {0}, keys[ABREAST] = {0};    \
        for (int64_t i = 0; i < count; i++)                                          \
            keys[i] = T##_sort_key(picks[i]);                                        \
        if (search->answer == SEARCH_RIGHT)                                          \
            descend_##T(values, length, keys, low, SEARCH_RIGHT);                    \
        else                                                                         \
            descend_##T(values, length, keys, low, SEARCH_LEFT);                     \
        if (search->answer != SEARCH_FOUND)                                          \
            memcpy((int64_t *)search->answers + first, low, (size_t)count * sizeof *low); \
        for (int64_t i = 0; search->answer == SEARCH_FOUND && i < count; i++)        \
            ((uint8_t *)search->answers)[first + i] = (keys[i] != search->nan_key || !search->has_nans) & \
                (T##_sort_key(values[size_min(low[i], length - 1)]) == keys[i]);     \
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
#define NAN_ENTRY(unused, T) [DTYPE_OF_##T] = T##_sort_key((word_##T)UINT64_MAX),

EACH_SORTED(DEFINE_SEARCH, _)
EACH_EDGE(DEFINE_COUNT)
/* clang-format on */

/* The keys of floats are slow to make at every step. So if there are no more values than picks,
 * both become keys first, and are searched as integers. */
size_t search_room(const struct batch_load *load)
{
    return 2 * (size_t)load->largest.counts[BATCH_PICKS] * sort_key_size(load->core->dtype);
}

/* For integers that lie close together, a table with a bit for each is quicker to make than all the
 * picks are to search for. It fills the room at most. False if the values are not of that kind. */
static bool find_in_table(const struct search *search, int64_t count, uint8_t *table)
{
    enum { VALUES_PER_PICK = 8 };
    const int64_t *values = search->values;
    const uint64_t *picks = search->picks;
    if (search->length == 0 || search->length > VALUES_PER_PICK * count)
        return false;
    uint64_t least = (uint64_t)values[0], range = (uint64_t)values[search->length - 1] - least;
    if (range / CHAR_BIT + 1 >= 2 * (uint64_t)count * sizeof *picks)
        return false;
    memset(table, 0, range / CHAR_BIT + 2);
    for (int64_t i = 0; i < search->length; i++) {
        uint64_t place = (uint64_t)values[i] - least;
        if (place <= range)
            table[place / CHAR_BIT] |= (uint8_t)(1 << place % CHAR_BIT);
    }
    for (int64_t i = 0; i < count; i++) {
        uint64_t place = picks[i] - least > range ? range + 1 : picks[i] - least;
        ((uint8_t *)search->answers)[i] = table[place / CHAR_BIT] >> place % CHAR_BIT & 1;
    }
    return true;
}

unsigned search_picks(const struct core_call *call)
{
    const struct sort_kernels *kernels = call->kernels->sorts;
    const struct core *core = call->core;
    const struct batch *batch = call->batch;
    char *room = call->room;
    static void (*const loops[DTYPE_COUNT])(const struct search *, int64_t,
                                            int64_t) = {EACH_SORTED(SEARCH_ENTRY, _)};
    const int64_t nan_keys[DTYPE_COUNT] = {EACH_HALF(NAN_ENTRY, _) EACH_FLOAT(NAN_ENTRY, _)};
    enum dtype dtype = core->dtype;
    int64_t count = batch->extent.counts[BATCH_PICKS];
    struct search search = {core->answer,
                            batch->arrays[BATCH_VALUES],
                            batch->arrays[BATCH_PICKS],
                            batch->arrays[BATCH_RESULT],
                            batch->extent.counts[BATCH_VALUES],
                            dtype_is_float(dtype),
                            nan_keys[dtype]};
    if (search.answer == SEARCH_FOUND && dtype == DTYPE_I64 &&
        find_in_table(&search, count, call->room))
        return 0;
    if (dtype_is_float(dtype) && search.length <= count) {
        char *values = room + (size_t)count * sort_key_size(dtype);
        kernels->coding[dtype].encode(room, search.picks, (size_t)count, false);
        kernels->coding[dtype].encode(values, search.values, (size_t)search.length, false);
        search.picks = room;
        search.values = values;
        dtype = dtype == DTYPE_F64 ? DTYPE_I64 : DTYPE_I32;
    }
    for (int64_t first = 0; first < count; first += ABREAST)
        loops[dtype](&search, first, size_min(ABREAST, count - first));
    return 0;
}

static void count_numbers(const struct batch *batch, const void *block, int64_t count)
{
    const uint64_t *picks = block, bins = (uint64_t)batch->extent.counts[BATCH_RESULT];
    int64_t *counts = batch->arrays[BATCH_RESULT];
#pragma GCC unroll 4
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

unsigned search_and_count(const struct core_call *call)
{
    const struct core *core = call->core;
    const struct batch *batch = call->batch;
    void (*loop)(const struct batch *, const void *, int64_t) =
        batch->extent.counts[BATCH_VALUES] == 0 ? count_numbers
        : core->dtype == DTYPE_I64              ? count_i64
        : core->dtype == DTYPE_U64              ? count_u64
                                                : count_f64;
    uint64_t room[2 * COUNTED_BLOCK];
    char *picks = batch->arrays[BATCH_PICKS];
    for (int64_t at = 0; at < batch->extent.counts[BATCH_PICKS]; at += COUNTED_BLOCK) {
        int64_t count = size_min(COUNTED_BLOCK, batch->extent.counts[BATCH_PICKS] - at);
        const void *block =
            widen(call->kernels, core->dtype, core->picks,
                  picks + (size_t)at * dtype_size(core->picks), (size_t)count, room);
        loop(batch, block, count);
    }
    return 0;
}
