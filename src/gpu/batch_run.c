/* The launches of each core. A thread takes a whole list if all are short; otherwise the lists
 * are cut into runs, a thread takes a run, and the runs' states are lists in their turn. */
#include "gpu/batch_run.h"

#include "base/sizes.h"
#include "bytecode/launch.h"
#include "gpu/batch_lane.h"
#include "scalar/order.h"
#include "scalar/scan.h"

enum { THREADS = 128, RANKED_RUN = 16 };

struct launcher {
    struct gpu_batch_lane *lane;
    const struct batch *batch;
    struct batch_launch launch;
    struct error *err;
};

static bool start(struct launcher *e, enum batch_job job, int64_t items, const char *from,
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
static bool use_lists(struct launcher *e, int table, const int64_t *offsets, int64_t lists)
{
    e->launch.offsets = device_address_of(e->lane->tables[table]);
    e->launch.lists = lists;
    return batch_lane_send(e->lane, e->lane->tables[table], offsets,
                           (size_t)(lists + 1) * sizeof *offsets, e->err);
}

/* Cuts the lists into runs of at most `length`, and has the next launches use those. The lane's
 * `firsts`, which `offsets` may be, become the offsets of the lists among the runs. */
static bool use_runs(struct launcher *e, const int64_t *offsets, int64_t length)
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

static bool reduce(struct launcher *e)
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

/* The state goes by way of the slot after those of the runs. */
static bool carry_piece(struct launcher *e, char *states, int64_t runs)
{
    struct handover *handover = e->batch->handover;
    struct state state;
    char *slot = states + (size_t)runs * sizeof state;
    handover->receive(handover, &state);
    if (!batch_lane_send(e->lane, slot, &state, sizeof state, e->err) ||
        !start(e, JOB_CARRY, 1, states, slot) ||
        !batch_lane_fetch(e->lane, &state, slot, sizeof state, e->err))
        return false;
    handover->pass(handover, &state);
    return true;
}

static bool scan(struct launcher *e)
{
    int64_t lists = e->batch->extent.lists;
    if (e->batch->extent.longest <= SCAN_RUN && !e->batch->handover)
        return use_lists(e, 0, e->batch->offsets, lists) && start(e, JOB_SCAN, lists, NULL, NULL);
    char *states = e->lane->work[0];
    if (!use_runs(e, e->batch->offsets, SCAN_RUN))
        return false;
    struct launcher runs = *e;
    return start(&runs, JOB_SCAN, runs.launch.lists, NULL, states) &&
           use_lists(e, 1, e->lane->firsts, lists) &&
           (e->batch->handover ? carry_piece(e, states, runs.launch.lists)
                               : start(e, JOB_CARRY, lists, states, NULL)) &&
           start(&runs, JOB_SCAN, runs.launch.lists, states, NULL);
}

/* Only the first `wanted` of each list must end in order, so no more of a run are merged. */
static bool sort(struct launcher *e, enum batch_job ending, int64_t wanted)
{
    const struct batch_extent *extent = &e->batch->extent;
    struct batch_launch *launch = &e->launch;
    char *const *work = e->lane->work;
    int64_t count = extent->counts[BATCH_VALUES];
    int side = 0;
    launch->run_length = RANKED_RUN;
    if (!start(e, JOB_RANK, count, NULL, work[side]))
        return false;
    for (; launch->run_length < extent->longest; launch->run_length *= 2, side = !side) {
        launch->kept = size_min(wanted, launch->run_length);
        if (launch->kept < launch->run_length) {
            launch->runs = size_divide_up(extent->longest, launch->run_length);
            count = extent->lists * launch->runs * launch->kept;
        }
        if (!start(e, JOB_MERGE_RUNS, count, work[side], work[!side]))
            return false;
    }
    return start(e, ending, extent->counts[BATCH_RESULT], work[side], NULL);
}

static bool hunt(struct launcher *e)
{
    const char *hunts = e->lane->work[0];
    int64_t count = e->batch->extent.counts[BATCH_RESULT];
    e->launch.runs = size_divide_up(e->batch->extent.longest, HUNT_RUN);
    if (!start(e, JOB_CLEAR, count * (int64_t)(sizeof(struct hunt) / sizeof(uint64_t)), NULL,
               hunts))
        return false;
    for (e->launch.shift = 8 * (uint32_t)sort_key_size(e->launch.dtype); e->launch.shift > 0;) {
        e->launch.shift -= HUNT_BITS;
        if (!start(e, JOB_TALLY, count * e->launch.runs, NULL, hunts) ||
            !start(e, JOB_NARROW, count, NULL, hunts))
            return false;
    }
    return true;
}

static char *array_of(const struct gpu_batch_lane *lane, const struct batch *batch,
                      enum batch_array array)
{
    return lane->arrays[array] ? lane->arrays[array] : batch->arrays[array];
}

static bool count_picks(struct launcher *e)
{
    const int64_t *counts = e->batch->extent.counts;
    return (e->lane->has_begun || start(e, JOB_CLEAR, counts[BATCH_RESULT], NULL,
                                        array_of(e->lane, e->batch, BATCH_RESULT))) &&
           start(e, JOB_COUNT, counts[BATCH_PICKS], NULL, NULL);
}

static bool apply(struct launcher *e)
{
    const struct batch_extent *extent = &e->batch->extent;
    enum core_kind kind = e->lane->core->kind;
    if (kind == CORE_REDUCE || kind == CORE_SCAN)
        return kind == CORE_SCAN ? scan(e) : reduce(e);
    if (e->batch->offsets && !use_lists(e, 0, e->batch->offsets, extent->lists))
        return false;
    switch (kind) {
    case CORE_GATHER:
        return start(e, JOB_GATHER, extent->counts[BATCH_RESULT], NULL, NULL);
    case CORE_TAKE:
        return start(e, JOB_TAKE, extent->counts[BATCH_RESULT], NULL, NULL);
    case CORE_TAKE_EACH:
        return start(e, JOB_TAKE_EACH, extent->counts[BATCH_RESULT], NULL, NULL);
    case CORE_FILTER:
        return start(e, JOB_FILTER, extent->lists, NULL, NULL);
    case CORE_LOCATE:
        return start(e, JOB_LOCATE, extent->lists, NULL, NULL);
    case CORE_REPEAT:
        return start(e, JOB_REPEAT, extent->counts[BATCH_RESULT], NULL, NULL);
    case CORE_SEARCH:
        return start(e, JOB_SEARCH, extent->counts[BATCH_RESULT], NULL, NULL);
    case CORE_COUNT:
        return count_picks(e);
    case CORE_TOP:
        return sort(e, JOB_TELL_TOP, e->launch.width);
    case CORE_SELECT:
        return e->lane->hunts ? hunt(e) : sort(e, JOB_TELL_RANKS, extent->longest);
    default:
        return sort(e, kind == CORE_SORT ? JOB_TELL_VALUES : JOB_TELL_POSITIONS, extent->longest);
    }
}

/* The bytes of an array to copy for this batch. One that all batches share is copied only once. */
static size_t copied_size(const struct launcher *e, enum batch_array array)
{
    const struct core *core = e->lane->core;
    bool is_due = core_descriptor_of(core->kind)->shares[array] != SHARE_WHOLE ||
                  (array == BATCH_RESULT ? e->batch->is_last : !e->lane->has_begun);
    return is_due && e->lane->arrays[array]
               ? (size_t)e->batch->extent.counts[array] * batch_element_size(core, array)
               : 0;
}

bool gpu_batch_run(struct batch_lane *base, const struct batch *batch, unsigned *flags,
                   struct error *err)
{
    struct gpu_batch_lane *lane = (struct gpu_batch_lane *)base;
    const struct core *core = lane->core;
    bool searches = core->kind == CORE_SEARCH;
    struct launcher e = {
        lane,
        batch,
        {device_address_of(array_of(lane, batch, BATCH_VALUES)),
         device_address_of(array_of(lane, batch, BATCH_PICKS)),
         device_address_of(array_of(lane, batch, BATCH_RESULT)),
         .flags = device_address_of(lane->flags), .value_count = batch->extent.counts[BATCH_VALUES],
         .first_value = batch->first_value, .width = core->width, .length = core->length,
         .dtype = core->dtype, .pick_dtype = core->picks, .reducer = core->reducer,
         .descending = !searches && core->descending, .answer = core->answer},
        err};
    unsigned raised;
    if (!device_enter(lane->pool->device, err) ||
        !batch_lane_send(lane, lane->arrays[BATCH_VALUES], batch->arrays[BATCH_VALUES],
                         copied_size(&e, BATCH_VALUES), err) ||
        !batch_lane_send(lane, lane->arrays[BATCH_PICKS], batch->arrays[BATCH_PICKS],
                         copied_size(&e, BATCH_PICKS), err) ||
        !apply(&e) ||
        !batch_lane_fetch(lane, batch->arrays[BATCH_RESULT], lane->arrays[BATCH_RESULT],
                          copied_size(&e, BATCH_RESULT), err) ||
        !batch_lane_fetch(lane, &raised, lane->flags, sizeof raised, err))
        return false;
    lane->has_begun = true;
    *flags |= raised;
    return true;
}
