/* A list goes in groups of runs. Its last group may be short, and is then made whole in a copy. */
#include "cpu/float_scan.h"

#include "base/sizes.h"
#include "cpu/order_kernels.h"

struct float_scan {
    const struct float_scan_kernels *loops;
    size_t size;  /* of an element */
    char *whole;  /* room for a group of them */
    double *sums; /* of each run, and later before it */
    double *states;
};

bool float_scan_suits(const struct core_call *call)
{
    const struct core *core = call->core;
    const struct batch_extent *extent = &call->batch->extent;
    return core->reducer == REDUCE_SUM && core->result == core->dtype &&
           (core->dtype == DTYPE_F32 || core->dtype == DTYPE_F64) &&
           extent->counts[BATCH_VALUES] >= extent->lists * (SCAN_GROUP / 2);
}

static size_t runs_room(const struct batch_load *load)
{
    return (size_t)size_divide_up(load->largest.counts[BATCH_VALUES], SCAN_GROUP) * SCAN_GROUP_RUNS;
}

size_t float_scan_room(const struct batch_load *load)
{
    return (2 * (size_t)SCAN_GROUP + runs_room(load)) * sizeof(double);
}

static void sum_group(const struct float_scan *scan, double *sums, double *states,
                      const char *values, size_t count)
{
    if (count < SCAN_GROUP) {
        memset(mempcpy(scan->whole, values, count * scan->size), 0,
               (SCAN_GROUP - count) * scan->size);
        values = scan->whole;
    }
    scan->loops->sum_runs(sums, states, values);
}

static void finish_group(const struct float_scan *scan, char *results, const double *befores,
                         const double *states, size_t count)
{
    scan->loops->finish_runs(count < SCAN_GROUP ? scan->whole : results, befores, states);
    if (count < SCAN_GROUP)
        memcpy(results, scan->whole, count * scan->size);
}

/* Turns the runs' sums into the sums before them, and gives that after the last. */
static double follow_runs(double *sums, size_t count, double before)
{
    for (size_t run = 0; run < count; run++) {
        double sum = sums[run];
        sums[run] = before;
        before += sum;
    }
    return before;
}

static void scan_list(const struct float_scan *scan, char *results, const char *values,
                      size_t count)
{
    double before = -0.0;
    for (size_t at = 0; at < count; at += SCAN_GROUP) {
        sum_group(scan, scan->sums, scan->states, values + at * scan->size, count - at);
        before = follow_runs(scan->sums, SCAN_GROUP_RUNS, before);
        finish_group(scan, results + at * scan->size, scan->sums, scan->states, count - at);
    }
}

/* Only the last piece of a list has a short run, and what that passes on is not used. */
static void scan_piece(const struct float_scan *scan, char *results, const char *values,
                       size_t count, struct handover *handover)
{
    for (size_t at = 0; at < count; at += SCAN_GROUP)
        sum_group(scan, scan->sums + at / SCAN_RUN, scan->states + at, values + at * scan->size,
                  count - at);
    struct state carried;
    handover->receive(handover, &carried);
    double after = follow_runs(scan->sums, (size_t)size_divide_up((int64_t)count, SCAN_RUN),
                               carried.d ? f64_from_bits(carried.a) : -0.0);
    carried = state_of(f64_to_bits(after), 0, 0, true);
    handover->pass(handover, &carried);
    for (size_t at = 0; at < count; at += SCAN_GROUP)
        finish_group(scan, results + at * scan->size, scan->sums + at / SCAN_RUN, scan->states + at,
                     count - at);
}

void float_scan_lists(const struct core_call *call)
{
    const struct batch *batch = call->batch;
    const struct scan_table *table = call->kernels->scans;
    double *sums = (double *)call->room + SCAN_GROUP;
    struct float_scan scan = {call->core->dtype == DTYPE_F32 ? &table->f32 : &table->f64,
                              dtype_size(call->core->dtype), call->room, sums,
                              sums + runs_room(call->load)};
    for (int64_t i = 0; i < batch->extent.lists; i++) {
        size_t start = (size_t)(batch->offsets[i] - batch->offsets[0]) * scan.size;
        size_t count = (size_t)(batch->offsets[i + 1] - batch->offsets[i]);
        char *results = (char *)batch->arrays[BATCH_RESULT] + start;
        const char *values = (char *)batch->arrays[BATCH_VALUES] + start;
        if (batch->handover)
            scan_piece(&scan, results, values, count, batch->handover);
        else
            scan_list(&scan, results, values, count);
    }
}
