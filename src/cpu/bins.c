/* Where a value goes depends on all those before it, so that much is done in the batch's turn. */
#include "cpu/bins.h"

#include "scalar/scatter.h"

/* What a scatter carries: all the counts, all the groups of values that wait, all the stacks. */
struct bin_sums {
    int64_t *counts;
    void *groups;
    uint64_t *stacks;
    uint64_t bins;
    size_t stack_words;
};

static struct bin_sums sums_of(const struct core_call *call)
{
    const struct core *core = call->core;
    size_t bins = (size_t)core->width;
    int64_t *counts = call->batch->carried;
    char *groups = (char *)(counts + bins);
    return (struct bin_sums){counts, groups,
                             (uint64_t *)(groups + bins * SCATTER_GROUP * dtype_size(core->dtype)),
                             bins, (size_t)(core->length * scatter_words(core->dtype))};
}

/* clang-format off */
#define DEFINE_SCATTER(T, R, words, how)                                             \
    SCALAR_INLINE struct state fold_eight_##T(const scalar_##T *x) {                 \
        return combine_##how(sum_lift4_##T(x[0], x[1], x[2], x[3]),                  \
                             sum_lift4_##T(x[4], x[5], x[6], x[7]));                 \
    }                                                                                \
    SCALAR_INLINE struct state fold_group_##T(const scalar_##T *x) {                 \
        struct state sixteens[4];                                                    \
        for (size_t i = 0; i < 4; i++)                                               \
            sixteens[i] = combine_##how(fold_eight_##T(x + 16 * i), fold_eight_##T(x + 16 * i + 8)); \
        return combine_##how(combine_##how(sixteens[0], sixteens[1]),                \
                             combine_##how(sixteens[2], sixteens[3]));               \
    }                                                                                \
    static void scatter_##T(struct bin_sums sums, const struct batch *batch) {       \
        const scalar_##T *values = batch->arrays[BATCH_VALUES];                      \
        const uint64_t *picks = batch->arrays[BATCH_PICKS];                          \
        for (int64_t i = 0, count = batch->extent.counts[BATCH_PICKS]; i < count; i++) { \
            uint64_t bin = picks[i];                                                 \
            if (bin >= sums.bins)                                                    \
                continue;                                                            \
            scalar_##T *group = (scalar_##T *)sums.groups + bin * SCATTER_GROUP;     \
            uint64_t before = (uint64_t)sums.counts[bin]++;                          \
            group[before % SCATTER_GROUP] = values[i];                               \
            if (__builtin_expect(before % SCATTER_GROUP == SCATTER_GROUP - 1, false)) \
                scatter_push_##T(sums.stacks + bin * sums.stack_words, (int64_t)before, \
                                 SCATTER_GROUP_LEVEL, fold_group_##T(group));        \
        }                                                                            \
    }                                                                                \
    static unsigned finish_##T(struct bin_sums sums, void *results) {                \
        word_u64 flags = 0;                                                          \
        for (uint64_t bin = 0; bin < sums.bins; bin++) {                             \
            const scalar_##T *group = (scalar_##T *)sums.groups + bin * SCATTER_GROUP; \
            uint64_t *stack = sums.stacks + bin * sums.stack_words;                  \
            for (int64_t i = 0; i < sums.counts[bin] % SCATTER_GROUP; i++)           \
                scatter_push_##T(stack, i, 0, sum_lift_##T(group[i]));               \
            ((scalar_##R *)results)[bin] = scatter_total_##T(stack, sums.counts[bin], &flags); \
        }                                                                            \
        return (unsigned)flags;                                                      \
    }

#define SCATTER_ENTRY(T, ...) [DTYPE_OF_##T] = {scatter_##T, finish_##T},

EACH_SCATTER(DEFINE_SCATTER)
/* clang-format on */

_Static_assert(SCATTER_GROUP == 4 * 16, "a group is folded as four sixteens");

static const struct {
    void (*add)(struct bin_sums sums, const struct batch *batch);
    unsigned (*finish)(struct bin_sums sums, void *results);
} scatters[DTYPE_COUNT] = {EACH_SCATTER(SCATTER_ENTRY)};

unsigned scatter_values(const struct core_call *call)
{
    if (!batch_await_turn(call->batch))
        return 0;
    scatters[call->core->dtype].add(sums_of(call), call->batch);
    batch_pass_turn(call->batch);
    return 0;
}

unsigned scatter_finish(const struct core_call *call)
{
    return scatters[call->core->dtype].finish(sums_of(call), call->batch->arrays[BATCH_RESULT]);
}

size_t partition_room(const struct batch_load *load)
{
    return (size_t)load->largest.counts[BATCH_PICKS] * sizeof(int64_t);
}

/* A file that has changed since the bins were counted may have too many values for one. */
static void find_places(const struct batch *batch, uint64_t bins, int64_t *places)
{
    const uint64_t *picks = batch->arrays[BATCH_PICKS];
    const int64_t *offsets = batch->offsets;
    int64_t *counts = batch->carried;
    for (int64_t i = 0, count = batch->extent.counts[BATCH_PICKS]; i < count; i++) {
        uint64_t bin = picks[i];
        int64_t place = bin < bins ? offsets[bin] + counts[bin]++ : -1;
        places[i] = place >= 0 && place < offsets[bin + 1] ? place : -1;
    }
}

SCALAR_INLINE void put_values(const struct batch *batch, const int64_t *places, size_t size)
{
    const char *values = batch->arrays[BATCH_VALUES];
    char *result = batch->arrays[BATCH_RESULT];
    for (size_t i = 0, count = (size_t)batch->extent.counts[BATCH_PICKS]; i < count; i++)
        if (places[i] >= 0)
            memcpy(result + (size_t)places[i] * size, values + i * size, size);
}

/* With a constant size each copy is one instruction. */
unsigned partition_values(const struct core_call *call)
{
    const struct batch *batch = call->batch;
    size_t size = dtype_size(call->core->dtype);
    if (!batch_await_turn(batch))
        return 0;
    find_places(batch, (uint64_t)call->core->width, call->room);
    batch_pass_turn(batch);
    if (size == sizeof(uint32_t))
        put_values(batch, call->room, sizeof(uint32_t));
    else if (size == sizeof(uint64_t))
        put_values(batch, call->room, sizeof(uint64_t));
    else
        put_values(batch, call->room, size);
    return 0;
}
