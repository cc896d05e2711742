/* A thread takes a whole list if all are short; otherwise the lists are cut into runs, a thread
 * takes a run, and the runs' states are lists in their turn. */
#include "gpu/list_jobs.h"

#include "base/sizes.h"
#include "scalar/scan.h"

/* Only a list of two runs or more adds to their number. The states of a scan have one more, for its
 * handover. */
bool list_jobs_equip(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                     struct error *err)
{
    bool scans = lane->core->kind == CORE_SCAN;
    int64_t run = scans ? SCAN_RUN : SHORT_LIST;
    int64_t runs = largest->lists + largest->counts[BATCH_VALUES] / run;
    if (!batch_lane_take(lane, &lane->tables[0], runs + 1, sizeof(int64_t), err))
        return false;
    if (!scans && largest->longest <= run)
        return true;
    return (lane->runs = budget_alloc(lane->budget, (size_t)(runs + 1) * sizeof(int64_t), err)) &&
           (lane->firsts =
                budget_alloc(lane->budget, (size_t)(largest->lists + 1) * sizeof(int64_t), err)) &&
           batch_lane_take(lane, &lane->work[0], runs + scans, sizeof(struct state), err) &&
           (scans
                ? batch_lane_take(lane, &lane->tables[1], largest->lists + 1, sizeof(int64_t), err)
                : batch_lane_take(lane, &lane->work[1], largest->lists + runs / run,
                                  sizeof(struct state), err));
}

/* Cuts the lists into runs of at most `length`, and has the next launches use those. The lane's
 * `firsts`, which `offsets` may be, become the offsets of the lists among the runs. */
static bool use_runs(struct launcher *l, const int64_t *offsets, int64_t length)
{
    int64_t *runs = l->lane->runs, *firsts = l->lane->firsts, count = 0, at = offsets[0];
    for (int64_t list = 0; list < l->batch->extent.lists; list++) {
        int64_t end = offsets[list + 1];
        for (firsts[list] = count; at < end; at = size_min(at + length, end))
            runs[count++] = at;
    }
    firsts[l->batch->extent.lists] = count;
    runs[count] = at;
    return launcher_use_lists(l, 0, runs, count);
}

bool list_jobs_reduce(struct launcher *l)
{
    const int64_t *offsets = l->batch->offsets;
    int64_t lists = l->batch->extent.lists, longest = l->batch->extent.longest;
    const char *from = NULL;
    for (int level = 0; longest > SHORT_LIST; level++) {
        const char *to = l->lane->work[level % 2];
        if (!use_runs(l, offsets, SHORT_LIST) ||
            !launcher_start(l, from ? JOB_MERGE : JOB_FOLD, l->launch.lists, from, to))
            return false;
        from = to;
        offsets = l->lane->firsts;
        longest = size_divide_up(longest, SHORT_LIST);
    }
    return launcher_use_lists(l, 0, offsets, lists) &&
           launcher_start(l, from ? JOB_MERGE : JOB_FOLD, lists, from, NULL);
}

/* The state goes by way of the slot after those of the runs. */
static bool carry_piece(struct launcher *l, char *states, int64_t runs)
{
    struct handover *handover = l->batch->handover;
    struct state state;
    char *slot = states + (size_t)runs * sizeof state;
    handover->receive(handover, &state);
    if (!batch_lane_send(l->lane, slot, &state, sizeof state, l->err) ||
        !launcher_start(l, JOB_CARRY, 1, states, slot) ||
        !batch_lane_fetch(l->lane, &state, slot, sizeof state, l->err))
        return false;
    handover->pass(handover, &state);
    return true;
}

bool list_jobs_scan(struct launcher *l)
{
    int64_t lists = l->batch->extent.lists;
    if (l->batch->extent.longest <= SCAN_RUN && !l->batch->handover)
        return launcher_use_lists(l, 0, l->batch->offsets, lists) &&
               launcher_start(l, JOB_SCAN, lists, NULL, NULL);
    char *states = l->lane->work[0];
    if (!use_runs(l, l->batch->offsets, SCAN_RUN))
        return false;
    struct launcher runs = *l;
    return launcher_start(&runs, JOB_SCAN, runs.launch.lists, NULL, states) &&
           launcher_use_lists(l, 1, l->lane->firsts, lists) &&
           (l->batch->handover ? carry_piece(l, states, runs.launch.lists)
                               : launcher_start(l, JOB_CARRY, lists, states, NULL)) &&
           launcher_start(&runs, JOB_SCAN, runs.launch.lists, states, NULL);
}

/* A column has at most one run for each of its values. */
bool list_jobs_equip_down(struct gpu_batch_lane *lane, const struct batch_extent *largest,
                          struct error *err)
{
    int64_t count = largest->counts[BATCH_VALUES];
    return batch_lane_take(lane, &lane->work[0], count, sizeof(struct column_run), err) &&
           batch_lane_take(lane, &lane->carried, size_min(count, lane->core->width),
                           sizeof(struct column_run), err);
}

bool list_jobs_scan_down(struct launcher *l)
{
    const struct core *core = l->lane->core;
    struct batch_launch *launch = &l->launch;
    int64_t count = l->batch->extent.counts[BATCH_VALUES];
    launch->width = size_min(count, core->width);
    launch->length = size_min(count / launch->width, core->length);
    launch->first_row = l->batch->first_value / core->width % core->length;
    launch->runs = size_divide_up(launch->first_row % SCAN_RUN + launch->length, SCAN_RUN);
    int64_t columns = count / launch->length;
    const char *runs = l->lane->work[0], *carried = l->batch->handover ? l->lane->carried : NULL;
    return launcher_start(l, JOB_DOWN_TOTAL, columns * launch->runs, carried, runs) &&
           launcher_start(l, JOB_DOWN_CARRY, columns, carried, runs) &&
           launcher_start(l, JOB_DOWN_SCAN, columns * launch->runs, NULL, runs);
}
