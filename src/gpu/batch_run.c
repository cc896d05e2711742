/* The launches of each primitive. A thread takes a whole list if all are short; otherwise the lists
 * are cut into runs, a thread takes a run, and the runs' states are lists in their turn. */
#include "gpu/batch_run.h"

#include "base/sizes.h"
#include "bytecode/launch.h"
#include "gpu/batch_lane.h"
#include "scalar/scan.h"

enum { THREADS = 128, RANKED_RUN = 16 };

struct errand {
    struct gpu_batch_lane *lane;
    const struct batch *batch;
    struct batch_launch launch;
    struct error *err;
};

static bool start(struct errand *e, enum batch_job job, int64_t items, const char *from,
                  const char *to)
{
    struct batch_launch launch = e->launch;
    launch.job = job;
    launch.items = items;
    launch.from = device_address_of(from);
    launch.to = device_address_of(to);
    const struct device *device = e->lane->pool->device;
    return device_launch(device, device->applier, size_divide_up(items, THREADS), THREADS, 0,
                         e->lane->stream, &launch, e->err);
}

/* Has the next launches use these offsets. */
static bool use_lists(struct errand *e, int table, const int64_t *offsets, int64_t lists)
{
    e->launch.offsets = device_address_of(e->lane->tables[table]);
    e->launch.lists = lists;
    return batch_lane_send(e->lane, e->lane->tables[table], offsets,
                           (size_t)(lists + 1) * sizeof *offsets, e->err);
}

/* Cuts the lists into runs of at most `length`, and has the next launches use those. The lane's
 * `firsts`, which `offsets` may be, become the offsets of the lists among the runs. */
static bool use_runs(struct errand *e, const int64_t *offsets, int64_t length)
{
    int64_t *runs = e->lane->runs, *firsts = e->lane->firsts, count = 0, at = offsets[0];
    for (int64_t list = 0; list < e->batch->extent.lists; list++) {
        int64_t end = offsets[list + 1];
        for (firsts[list] = count; at < end; at = size_min(at + length, end))
            runs[count++] = at;
    }
    firsts[e->batch->extent.lists] = count;
    runs[count] = at;
    return use_lists(e, 0, runs, count);
}

static bool reduce(struct errand *e)
{
    const int64_t *offsets = e->batch->offsets;
    int64_t lists = e->batch->extent.lists, longest = e->batch->extent.longest;
    const char *from = NULL;
    for (int level = 0; longest > SHORT_LIST; level++) {
        const char *to = e->lane->work[level % 2];
        if (!use_runs(e, offsets, SHORT_LIST) ||
            !start(e, from ? JOB_MERGE : JOB_FOLD, e->launch.lists, from, to))
            return false;
        from = to;
        offsets = e->lane->firsts;
        longest = size_divide_up(longest, SHORT_LIST);
    }
    return use_lists(e, 0, offsets, lists) &&
           start(e, from ? JOB_MERGE : JOB_FOLD, lists, from, NULL);
}

static bool scan(struct errand *e)
{
    int64_t lists = e->batch->extent.lists;
    if (e->batch->extent.longest <= SCAN_RUN)
        return use_lists(e, 0, e->batch->offsets, lists) && start(e, JOB_SCAN, lists, NULL, NULL);
    const char *states = e->lane->work[0];
    if (!use_runs(e, e->batch->offsets, SCAN_RUN))
        return false;
    struct errand runs = *e;
    return start(&runs, JOB_SCAN, runs.launch.lists, NULL, states) &&
           use_lists(e, 1, e->lane->firsts, lists) && start(e, JOB_CARRY, lists, states, NULL) &&
           start(&runs, JOB_SCAN, runs.launch.lists, states, NULL);
}

static bool sort(struct errand *e, enum batch_job ending)
{
    char *const *work = e->lane->work;
    int64_t count = e->batch->extent.counts[BATCH_VALUES];
    int side = 0;
    e->launch.width = RANKED_RUN;
    if (!start(e, JOB_RANK, count, NULL, work[side]))
        return false;
    for (; e->launch.width < e->batch->extent.longest; e->launch.width *= 2, side = !side)
        if (!start(e, JOB_MERGE_RUNS, count, work[side], work[!side]))
            return false;
    return start(e, ending, count, work[side], NULL);
}

static bool apply(struct errand *e)
{
    const struct batch_extent *extent = &e->batch->extent;
    enum primitive_kind kind = e->lane->primitive->kind;
    if (kind == PRIMITIVE_GATHER) {
        e->launch.width = e->lane->primitive->width;
        return start(e, JOB_GATHER, extent->counts[BATCH_RESULT], NULL, NULL);
    }
    if (kind == PRIMITIVE_REDUCE || kind == PRIMITIVE_SCAN)
        return kind == PRIMITIVE_SCAN ? scan(e) : reduce(e);
    if (!use_lists(e, 0, e->batch->offsets, extent->lists))
        return false;
    if (kind == PRIMITIVE_FILTER || kind == PRIMITIVE_LOCATE)
        return start(e, kind == PRIMITIVE_FILTER ? JOB_FILTER : JOB_LOCATE, extent->lists, NULL,
                     NULL);
    if (kind == PRIMITIVE_REPEAT)
        return start(e, JOB_REPEAT, extent->counts[BATCH_RESULT], NULL, NULL);
    return sort(e, kind == PRIMITIVE_SORT ? JOB_TELL_VALUES : JOB_TELL_POSITIONS);
}

static size_t size_of(const struct errand *e, enum batch_array array)
{
    return e->lane->arrays[array] ? (size_t)e->batch->extent.counts[array] *
                                        batch_element_size(e->lane->primitive, array)
                                  : 0;
}

bool gpu_batch_run(struct batch_lane *base, const struct batch *batch, unsigned *flags,
                   struct error *err)
{
    struct gpu_batch_lane *lane = (struct gpu_batch_lane *)base;
    const struct primitive *primitive = lane->primitive;
    device_address arrays[BATCH_ARRAYS];
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++)
        arrays[array] =
            device_address_of(lane->arrays[array] ? lane->arrays[array] : batch->arrays[array]);
    struct errand e = {lane,
                       batch,
                       {arrays[BATCH_VALUES], arrays[BATCH_PICKS], arrays[BATCH_RESULT],
                        .flags = device_address_of(lane->flags),
                        .value_count = batch->extent.counts[BATCH_VALUES],
                        .first_value = batch->first_value, .dtype = primitive->dtype,
                        .reducer = primitive->reducer, .descending = primitive->descending},
                       err};
    size_t new_values = lane->has_values ? 0 : size_of(&e, BATCH_VALUES);
    lane->has_values = primitive->kind == PRIMITIVE_GATHER;
    unsigned raised;
    if (!device_enter(lane->pool->device, err) ||
        !batch_lane_send(lane, lane->arrays[BATCH_VALUES], batch->arrays[BATCH_VALUES], new_values,
                         err) ||
        !batch_lane_send(lane, lane->arrays[BATCH_PICKS], batch->arrays[BATCH_PICKS],
                         size_of(&e, BATCH_PICKS), err) ||
        !apply(&e) ||
        !batch_lane_fetch(lane, batch->arrays[BATCH_RESULT], lane->arrays[BATCH_RESULT],
                          size_of(&e, BATCH_RESULT), err) ||
        !batch_lane_fetch(lane, &raised, lane->flags, sizeof raised, err))
        return false;
    *flags |= raised;
    return true;
}
