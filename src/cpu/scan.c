/* A scan in two passes: the states within each run, which need nothing from other batches, and then
 * the results. */
#include "cpu/scan.h"

#include "base/sizes.h"
#include "cpu/float_scan.h"
#include "cpu/order_kernels.h"
#include "scalar/scan.h"

struct scan {
    const struct scan_kernels *loops;
    map_kernel *narrow; /* or NULL, if the results are as the loops give them */
    size_t result_size, pitch;
    const uint64_t *states;
    char *results;
    unsigned flags;
};

static size_t state_words(const struct core *core)
{
    return (size_t)reduction_signature(core->reducer, scan_dtype(core->dtype))->words;
}

/* Room is the states, then the values if they must be widened. */
size_t scan_room(const struct batch_load *load)
{
    return (size_t)load->largest.counts[BATCH_VALUES] * (state_words(load->core) + 1) *
               sizeof(uint64_t) +
           float_scan_room(load);
}

/* Gives the results of the elements from `first` to `end`, which all follow one state. */
static void finish(struct scan *scan, struct state before, size_t first, size_t end)
{
    double wide[SCAN_RUN];
    for (size_t at = first; at < end; at += SCAN_RUN) {
        size_t count = end - at < SCAN_RUN ? end - at : SCAN_RUN;
        char *results = scan->results + at * scan->result_size;
        scan->flags |= scan->loops->finish(scan->narrow ? (char *)wide : results, before,
                                           scan->states + at, scan->pitch, count);
        if (scan->narrow)
            scan->narrow((struct planes){.re = results}, &(struct planes){.re = wide}, count);
    }
}

/* Returns the state after these runs of one list. */
static struct state follow_runs(struct scan *scan, struct state before, size_t first, size_t end,
                                bool finishes)
{
    for (size_t at = first; at < end; at += SCAN_RUN) {
        size_t run_end = end - at < SCAN_RUN ? end : at + SCAN_RUN;
        if (finishes)
            finish(scan, before, at, run_end);
        before = scan->loops->carry(before, scan->states + run_end - 1, scan->pitch);
    }
    return before;
}

/* The next piece need not wait for this one's results. */
static void finish_piece(struct scan *scan, struct handover *handover, size_t count)
{
    struct state before;
    handover->receive(handover, &before);
    struct state after = follow_runs(scan, before, 0, count, false);
    handover->pass(handover, &after);
    follow_runs(scan, before, 0, count, true);
}

/* Lists of one run follow nothing, so neighbouring ones are finished together. */
static void finish_lists(struct scan *scan, const struct batch *batch)
{
    const struct state nothing = {0};
    size_t done = 0, end = 0;
    for (int64_t i = 0; i < batch->extent.lists; i++) {
        size_t first = end;
        end = (size_t)(batch->offsets[i + 1] - batch->offsets[0]);
        if (end - first > SCAN_RUN) {
            finish(scan, nothing, done, first);
            follow_runs(scan, nothing, first, done = end, true);
        }
    }
    finish(scan, nothing, done, end);
}

unsigned scan_lists(const struct core_call *call)
{
    if (float_scan_suits(call)) {
        float_scan_lists(call);
        return 0;
    }
    const struct kernels *kernels = call->kernels;
    const struct core *core = call->core;
    const struct batch *batch = call->batch;
    enum dtype dtype = scan_dtype(core->dtype);
    enum dtype wide = reduction_signature(core->reducer, dtype)->result;
    size_t count = (size_t)batch->extent.counts[BATCH_VALUES];
    uint64_t *states = call->room;
    struct planes values = {.re = batch->arrays[BATCH_VALUES]};
    if (dtype != core->dtype) {
        struct planes widened = {.re = states + state_words(core) * count};
        kernels->maps->casts[dtype][core->dtype](widened, &values, count);
        values = widened;
    }
    struct scan scan = {&kernels->scans->of[core->reducer][dtype],
                        wide == core->result ? NULL : kernels->maps->casts[core->result][wide],
                        dtype_size(core->result),
                        count,
                        states,
                        .results = batch->arrays[BATCH_RESULT]};
    for (int64_t i = 0; i < batch->extent.lists; i++) {
        size_t first = (size_t)(batch->offsets[i] - batch->offsets[0]);
        scan.loops->runs(states + first, count, (char *)values.re + first * dtype_size(dtype),
                         (size_t)(batch->offsets[i + 1] - batch->offsets[i]));
    }
    if (batch->handover)
        finish_piece(&scan, batch->handover, count);
    else
        finish_lists(&scan, batch);
    return scan.flags;
}
