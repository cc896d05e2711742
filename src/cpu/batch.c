/* The lane, and the primitives that only move elements. */
#include "cpu/batch.h"

#include "cpu/lists.h"
#include "cpu/scan.h"
#include "cpu/sort.h"

struct cpu_batch_lane {
    struct batch_lane lane;
    const struct kernels *kernels;
    const struct primitive *primitive;
    struct budget *budget;
    struct sort_item items[]; /* twice the longest list, for a sort */
};

SCALAR_INLINE void gather(const struct batch *batch, size_t size)
{
    static const char zero[DTYPE_MAX_SIZE];
    const char *values = batch->arrays[BATCH_VALUES];
    const uint64_t *picks = batch->arrays[BATCH_PICKS];
    char *result = batch->arrays[BATCH_RESULT];
    uint64_t end = (uint64_t)batch->extent.counts[BATCH_VALUES];
    for (size_t i = 0, count = (size_t)batch->extent.counts[BATCH_RESULT]; i < count; i++)
        memcpy(result + i * size, picks[i] < end ? values + picks[i] * size : zero, size);
}

/* Every value is written, and only a picked one stays, which needs no branch. */
SCALAR_INLINE void filter(const struct batch *batch, size_t size)
{
    const char *values = batch->arrays[BATCH_VALUES];
    const uint8_t *picks = batch->arrays[BATCH_PICKS];
    char *result = batch->arrays[BATCH_RESULT];
    size_t count = (size_t)batch->extent.counts[BATCH_VALUES];
    size_t wanted = (size_t)batch->extent.counts[BATCH_RESULT];
    for (size_t i = 0, kept = 0; i < count && kept < wanted; kept += picks[i++])
        memcpy(result + kept * size, values + i * size, size);
}

/* A short list is filled to a fixed length, and the next overwrites what was too much. */
SCALAR_INLINE void repeat(const struct batch *batch, size_t size)
{
    enum { BURST = 8 };
    const char *values = batch->arrays[BATCH_VALUES];
    char *result = batch->arrays[BATCH_RESULT];
    size_t count = (size_t)batch->extent.counts[BATCH_RESULT], at = 0;
    for (size_t list = 0; list < (size_t)batch->extent.lists; list++) {
        size_t end = (size_t)(batch->offsets[list + 1] - batch->offsets[0]);
        char value[DTYPE_MAX_SIZE];
        memcpy(value, values + list * size, size);
        for (; at < end && at + BURST <= count; at += BURST)
            for (size_t i = 0; i < BURST; i++)
                memcpy(result + (at + i) * size, value, size);
        for (; at < end; at++)
            memcpy(result + at * size, value, size);
        at = end;
    }
}

SCALAR_INLINE void move_as(enum primitive_kind kind, const struct batch *batch, size_t size)
{
    if (kind == PRIMITIVE_GATHER)
        gather(batch, size);
    else if (kind == PRIMITIVE_FILTER)
        filter(batch, size);
    else
        repeat(batch, size);
}

/* With a constant size each copy is one instruction. */
static void move(const struct primitive *primitive, const struct batch *batch)
{
    switch (dtype_size(primitive->dtype)) {
    case sizeof(uint8_t):
        move_as(primitive->kind, batch, sizeof(uint8_t));
        break;
    case sizeof(uint16_t):
        move_as(primitive->kind, batch, sizeof(uint16_t));
        break;
    case sizeof(uint32_t):
        move_as(primitive->kind, batch, sizeof(uint32_t));
        break;
    case sizeof(uint64_t):
        move_as(primitive->kind, batch, sizeof(uint64_t));
        break;
    default:
        move_as(primitive->kind, batch, DTYPE_MAX_SIZE);
    }
}

static bool sorts(const struct primitive *primitive)
{
    return primitive->kind == PRIMITIVE_SORT || primitive->kind == PRIMITIVE_ARGSORT;
}

static bool run_batch(struct batch_lane *base, const struct batch *batch, unsigned *flags,
                      struct error *err)
{
    (void)err;
    struct cpu_batch_lane *lane = (struct cpu_batch_lane *)base;
    const struct primitive *primitive = lane->primitive;
    if (primitive->kind == PRIMITIVE_REDUCE)
        *flags |= lists_reduce(lane->kernels, primitive, batch);
    else if (primitive->kind == PRIMITIVE_SCAN)
        *flags |= scan_lists(primitive, batch);
    else if (sorts(primitive))
        sort_lists(primitive, batch, lane->items);
    else
        move(primitive, batch);
    return true;
}

static void close_lane(struct batch_lane *lane)
{
    budget_free(((struct cpu_batch_lane *)lane)->budget, lane);
}

bool cpu_batch_lane_open(const struct kernels *kernels, const struct batch_load *load,
                         struct budget *budget, struct batch_lane **opened, struct error *err)
{
    size_t items = sorts(load->primitive) ? 2 * (size_t)load->largest.longest : 0;
    struct cpu_batch_lane *lane =
        budget_alloc(budget, sizeof *lane + items * sizeof lane->items[0], err);
    if (!lane)
        return false;
    *lane = (struct cpu_batch_lane){{run_batch, close_lane}, kernels, load->primitive, budget};
    *opened = &lane->lane;
    return true;
}
