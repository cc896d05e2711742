/* A sort ranks short runs and merges them. Values go to their bins by a sort of the batch's picks,
 * after which each knows its number within its bin. */
#include "gpu/order_jobs.h"

#include "base/sizes.h"
#include "scalar/order.h"
#include "scalar/scatter.h"

enum { RANKED_RUN = 16 };

/* Hunting passes over a list several times for each rank, so it pays for a few ranks of long lists.
 */
bool order_jobs_equip(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                      struct error *err)
{
    enum { HUNTED_RANKS_MAX = 64, LENGTH_FOR_EACH = 64 };
    int64_t count = largest->counts[BATCH_VALUES], ranks = lane->core->width;
    lane->hunts = lane->core->kind == CORE_SELECT && ranks <= HUNTED_RANKS_MAX &&
                  count / largest->lists >= ranks * LENGTH_FOR_EACH;
    if (!batch_lane_take(lane, &lane->tables[0], largest->lists + 1, sizeof(int64_t), err))
        return false;
    if (lane->hunts)
        return batch_lane_take(lane, &lane->work[0], largest->counts[BATCH_RESULT],
                               sizeof(struct hunt), err);
    return batch_lane_take(lane, &lane->work[0], count, sizeof(struct sort_item), err) &&
           batch_lane_take(lane, &lane->work[1], count, sizeof(struct sort_item), err);
}

/* Leaves the sorted items in the lane's work number `*side`. Only the first `wanted` of each list
 * must end in order, so no more of a run are merged. */
static bool sort(struct launcher *l, int64_t longest, int64_t wanted, int *side)
{
    struct batch_launch *launch = &l->launch;
    char *const *work = l->lane->work;
    int64_t count = l->batch->extent.counts[BATCH_VALUES];
    launch->run_length = RANKED_RUN;
    if (!launcher_start(l, JOB_RANK, count, NULL, work[ *side = 0]))
        return false;
    for (; launch->run_length < longest; launch->run_length *= 2, *side = !*side) {
        launch->kept = size_min(wanted, launch->run_length);
        launch->runs = size_divide_up(longest, 2 * launch->run_length);
        bool is_whole = launch->kept == launch->run_length;
        int64_t stretches =
            is_whole ? size_divide_up(count, MERGED_STRETCH)
                     : launch->lists * launch->runs * size_divide_up(launch->kept, MERGED_STRETCH);
        if (!launcher_start(l, is_whole ? JOB_MERGE_ALL : JOB_MERGE_KEPT, stretches, work[*side],
                            work[!*side]))
            return false;
    }
    return true;
}

static bool hunt(struct launcher *l)
{
    const char *hunts = l->lane->work[0];
    int64_t count = l->batch->extent.counts[BATCH_RESULT];
    l->launch.runs = size_divide_up(l->batch->extent.longest, HUNT_RUN);
    if (!launcher_start(l, JOB_CLEAR, count * (int64_t)(sizeof(struct hunt) / sizeof(uint64_t)),
                        NULL, hunts))
        return false;
    for (l->launch.shift = 8 * (uint32_t)sort_key_size(l->launch.dtype); l->launch.shift > 0;) {
        l->launch.shift -= HUNT_BITS;
        if (!launcher_start(l, JOB_TALLY, count * l->launch.runs, NULL, hunts) ||
            !launcher_start(l, JOB_NARROW, count, NULL, hunts))
            return false;
    }
    return true;
}

bool order_jobs_sort(struct launcher *l)
{
    const struct batch_extent *extent = &l->batch->extent;
    enum core_kind kind = l->lane->core->kind;
    enum batch_job ending = kind == CORE_SORT      ? JOB_TELL_VALUES
                            : kind == CORE_ARGSORT ? JOB_TELL_POSITIONS
                            : kind == CORE_TOP     ? JOB_TELL_TOP
                                                   : JOB_TELL_RANKS;
    int side;
    if (!launcher_use_lists(l, 0, l->batch->offsets, extent->lists))
        return false;
    if (l->lane->hunts)
        return hunt(l);
    return sort(l, extent->longest, kind == CORE_TOP ? l->launch.width : extent->longest, &side) &&
           launcher_start(l, ending, extent->counts[BATCH_RESULT], l->lane->work[side], NULL);
}

/* All the counts, and for a scatter all the stacks. */
static int64_t carried_words(const struct core *core)
{
    return core->width *
           (1 + (core->kind == CORE_SCATTER ? core->length * scatter_words(core->dtype) : 0));
}

bool order_jobs_equip_bins(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                           struct error *err)
{
    const struct core *core = lane->core;
    int64_t count = largest->counts[BATCH_VALUES];
    return batch_lane_take(lane, &lane->tables[0], 2, sizeof(int64_t), err) &&
           batch_lane_take(lane, &lane->tables[1],
                           core->kind == CORE_PARTITION ? core->width + 1 : 0, sizeof(int64_t),
                           err) &&
           batch_lane_take(lane, &lane->work[0], count, sizeof(struct ranked_value), err) &&
           batch_lane_take(lane, &lane->work[1], count, sizeof(struct ranked_value), err) &&
           batch_lane_take(lane, &lane->carried, carried_words(core), sizeof(uint64_t), err);
}

static bool sort_picks(struct launcher *l, int *side)
{
    int64_t count = l->batch->extent.counts[BATCH_PICKS];
    struct launcher picks = *l;
    picks.launch.values = l->launch.picks;
    picks.launch.dtype = DTYPE_I64;
    return (l->lane->has_begun ||
            launcher_start(l, JOB_CLEAR, carried_words(l->lane->core), NULL, l->lane->carried)) &&
           launcher_use_lists(&picks, 0, (int64_t[]){0, count}, 1) &&
           sort(&picks, count, count, side);
}

bool order_jobs_scatter(struct launcher *l)
{
    int64_t count = l->batch->extent.counts[BATCH_PICKS];
    int side;
    if (!sort_picks(l, &side))
        return false;
    const char *items = l->lane->work[side], *ranked = l->lane->work[!side];
    if (!launcher_start(l, JOB_BIN_LIFT, count, items, ranked))
        return false;
    for (l->launch.run_length = 1; 2 * l->launch.run_length <= count; l->launch.run_length *= 2)
        if (!launcher_start(l, JOB_BIN_JOIN, count / (2 * l->launch.run_length), items, ranked))
            return false;
    return launcher_start(l, JOB_BIN_PUSH, count, items, ranked);
}

bool order_jobs_finish_scatter(struct launcher *l)
{
    return launcher_start(l, JOB_BIN_TOTAL, l->launch.width, NULL, NULL);
}

bool order_jobs_partition(struct launcher *l)
{
    int64_t count = l->batch->extent.counts[BATCH_PICKS];
    int side;
    l->launch.offsets = device_address_of(l->lane->tables[1]);
    return (l->lane->has_begun || launcher_use_lists(l, 1, l->batch->offsets, l->launch.width)) &&
           sort_picks(l, &side) &&
           launcher_start(l, JOB_BIN_PLACE, count, l->lane->work[side], NULL) &&
           launcher_start(l, JOB_BIN_COUNT, count, l->lane->work[side], NULL);
}
