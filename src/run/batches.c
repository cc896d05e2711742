/* Workers take the batches in order, and each reads, runs and writes its own. */
#include "run/batches.h"

#include <inttypes.h>
#include <pthread.h>

#include "base/sizes.h"
#include "base/threads.h"
#include "run/cuts.h"
#include "run/events.h"
#include "run/handover.h"
#include "scalar/order.h"

/* A source whose batches would need larger buffers than this is mapped. */
enum { BUFFER_SIZE_MAX = 8 << 20 };

struct hand {
    struct batch_lane *lane;
    char *buffers[BATCH_ARRAYS];
    unsigned flags;

    /* The batch that it has taken. */
    struct batch batch;
    struct cut first;
    int64_t piece[2];
    struct handover_leg leg;
};

struct gang {
    struct runner *runner;
    const struct stage *stage;
    struct arena arena;
    struct batch_load load;
    const struct port *ports[BATCH_ARRAYS]; /* NULL for an array without elements */
    char *direct[BATCH_ARRAYS];             /* the whole array, if it needs no buffer */
    struct cuts cuts;
    struct handover_track *track; /* for a scan */
    uint64_t *carried;            /* for a scan down */
    struct hand *hands;
    bool has_pipes;
    pthread_mutex_t claim; /* held while a batch with pipes is read, which keeps them in order */
    _Atomic int64_t next;
    atomic_bool failed;
    struct error *err;
};

static bool is_whole(const struct stage *stage, enum batch_array array)
{
    return core_descriptor_of(stage->core->kind)->shares[array] == SHARE_WHOLE;
}

static size_t largest_size(const struct gang *gang, enum batch_array array)
{
    return (size_t)gang->load.largest.counts[array] * batch_element_size(gang->stage->core, array);
}

/* An array that every batch needs whole is read once, if it cannot be mapped. */
static bool reach_array(struct gang *gang, enum batch_array array)
{
    const struct port *port = gang->ports[array];
    struct storage *storage = port->storage;
    bool whole = is_whole(gang->stage, array);
    if (whole && array == BATCH_RESULT && !storage->on_device)
        return true;
    const void *start = storage->on_device      ? storage->address
                        : array == BATCH_RESULT ? storage->sink->memory
                                                : storage->source->memory;
    gang->load.on_device[array] = storage->on_device;
    bool is_pipe = !start && array != BATCH_RESULT && storage->source->sequential;
    gang->has_pipes |= is_pipe;
    if (!start && array != BATCH_RESULT && !is_pipe && storage->source->map &&
        largest_size(gang, array) > BUFFER_SIZE_MAX)
        start = storage->source->map(storage->source);
    if (start)
        gang->direct[array] = (char *)start + (size_t)port->access.offset * dtype_size(port->dtype);
    return start || !whole ||
           ((gang->direct[array] =
                 arena_block(&gang->arena, largest_size(gang, array), gang->err)) &&
            source_read(storage->source, port->access.offset, gang->stage->counts[array],
                        gang->direct[array], gang->err));
}

static void close_lane(void *lane)
{
    ((struct batch_lane *)lane)->close(lane);
}

static bool hire(struct gang *gang, struct hand *hand, struct error *err)
{
    struct executor *executor = gang->runner->executor;
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++)
        if (!gang->direct[array] &&
            !(hand->buffers[array] = arena_block(&gang->arena, largest_size(gang, array), err)))
            return false;
    if (is_whole(gang->stage, BATCH_RESULT) && hand->buffers[BATCH_RESULT])
        memset(hand->buffers[BATCH_RESULT], 0, largest_size(gang, BATCH_RESULT));
    return executor->open_batches(executor, &gang->load, gang->arena.budget, &hand->lane, err) &&
           arena_defer(&gang->arena, close_lane, hand->lane, err);
}

static void describe_batch(const struct gang *gang, struct hand *hand, int64_t index)
{
    const struct stage *stage = gang->stage;
    struct cut first = gang->cuts.places[index].first, end = gang->cuts.places[index].end;
    struct batch *batch = &hand->batch;
    hand->first = first;
    *batch = (struct batch){cut_extent(stage, first, end),
                            .offsets = stage->offsets ? stage->offsets + first.unit : NULL,
                            .first_value = cut_start(stage, BATCH_VALUES, first),
                            .is_last = index + 1 == gang->cuts.count};
    if (gang->cuts.places[index].is_piece) {
        hand->piece[1] = batch->extent.longest;
        /* All the pieces of a scan down take turns with the same states. */
        hand->leg =
            handover_leg(gang->track, index, gang->carried ? index == 0 : first.within == 0);
        batch->offsets = hand->piece;
        batch->carried = gang->carried;
        batch->handover = &hand->leg.handover;
    }
    if (executor_has_device(gang->runner->executor))
        batch->extent.longest = cut_longest_list(stage, first, end);
}

static bool read_batch(const struct gang *gang, struct hand *hand, struct error *err)
{
    struct batch *batch = &hand->batch;
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++) {
        const struct port *port = gang->ports[array];
        int64_t start = cut_start(gang->stage, array, hand->first),
                count = batch->extent.counts[array];
        batch->arrays[array] = gang->direct[array]
                                   ? gang->direct[array] + (size_t)start * dtype_size(port->dtype)
                                   : hand->buffers[array];
        if (array != BATCH_RESULT && count > 0 && !gang->direct[array] &&
            !source_read(port->storage->source, port->access.offset + start, count,
                         hand->buffers[array], err))
            return false;
    }
    return true;
}

static bool write_result(const struct gang *gang, const char *elements, int64_t first,
                         int64_t count, struct error *err)
{
    const struct port *store = gang->ports[BATCH_RESULT];
    struct sink *sink = store->storage->sink;
    size_t size = dtype_size(store->dtype);
    first += store->access.offset;
    if (!sink->memory)
        return sink->write(sink, first, elements, (size_t)count * size, err);
    memcpy((char *)sink->memory + (size_t)first * size, elements, (size_t)count * size);
    return true;
}

static bool run_batch(const struct gang *gang, struct hand *hand, struct error *err)
{
    return hand->lane->run(hand->lane, &hand->batch, &hand->flags, err) &&
           events_check(hand->flags, gang->runner->allowed, err) &&
           (gang->direct[BATCH_RESULT] || is_whole(gang->stage, BATCH_RESULT) ||
            write_result(gang, hand->buffers[BATCH_RESULT],
                         cut_start(gang->stage, BATCH_RESULT, hand->first),
                         hand->batch.extent.counts[BATCH_RESULT], err));
}

static void fail(struct gang *gang, const struct error *err)
{
    if (atomic_exchange(&gang->failed, true))
        return;
    *gang->err = *err;
    if (gang->track)
        handover_abandon(gang->track);
}

/* Takes and reads the next batch that has results. Gives its number, or -1 if there is none or the
 * work has failed. */
static int64_t take_batch(struct gang *gang, struct hand *hand)
{
    for (int64_t index; !gang->failed && (index = gang->next++) < gang->cuts.count;) {
        struct error err;
        describe_batch(gang, hand, index);
        if (hand->batch.extent.counts[BATCH_RESULT] == 0)
            continue;
        if (read_batch(gang, hand, &err))
            return index;
        fail(gang, &err);
    }
    return -1;
}

static void work(void *context, int index)
{
    struct gang *gang = context;
    struct observer *observer = index == 0 ? gang->runner->observer : NULL;
    for (struct error err;;) {
        if (gang->has_pipes)
            pthread_mutex_lock(&gang->claim);
        int64_t taken = take_batch(gang, &gang->hands[index]);
        if (gang->has_pipes)
            pthread_mutex_unlock(&gang->claim);
        if (taken < 0)
            return;
        if (!run_batch(gang, &gang->hands[index], &err))
            fail(gang, &err);
        if (observer && observer->progress)
            observer->progress(observer, (double)(taken + 1) / (double)gang->cuts.count);
    }
}

/* Every lane of a device would need its own copy of whole values. Each hand has its own counts,
 * which must be few beside what it counts. */
static int64_t hands_wanted(const struct gang *gang)
{
    const struct stage *stage = gang->stage;
    bool counts = is_whole(stage, BATCH_RESULT);
    if (executor_has_device(gang->runner->executor) &&
        (counts || (is_whole(stage, BATCH_VALUES) && !gang->load.on_device[BATCH_VALUES])))
        return 1;
    int64_t most = size_min(runner_threads(gang->runner), gang->cuts.count);
    return counts ? size_clamp(stage->unit_count / stage->counts[BATCH_RESULT], 1, most) : most;
}

static bool write_counts(const struct gang *gang, int hands)
{
    int64_t *total = (int64_t *)gang->hands[0].buffers[BATCH_RESULT];
    int64_t count = gang->stage->counts[BATCH_RESULT];
    for (int hand = 1; hand < hands; hand++)
        for (int64_t i = 0; i < count; i++)
            total[i] += ((const int64_t *)gang->hands[hand].buffers[BATCH_RESULT])[i];
    return write_result(gang, (const char *)total, 0, count, gang->err);
}

static bool run_in(struct gang *gang, int *threads)
{
    const struct stage *stage = gang->stage;
    if (!cuts_make(&gang->arena, stage, gang->runner->options.buffer_size, &gang->cuts, gang->err))
        return false;
    gang->load.largest = gang->cuts.largest;
    if (core_scans(stage->core->kind) &&
        !(gang->track = handover_open(&gang->arena, gang->cuts.count, gang->err)))
        return false;
    if (stage->core->kind == CORE_SCAN_DOWN &&
        !(gang->carried =
              arena_block(&gang->arena, scan_down_carried_size(&gang->load), gang->err)))
        return false;
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++) {
        const struct port *port = array == BATCH_RESULT ? stage->stores : &stage->loads[array];
        gang->ports[array] = port->storage ? port : NULL;
        if (port->storage && !reach_array(gang, array))
            return false;
    }
    int wanted = (int)hands_wanted(gang), hired = 1;
    gang->hands = arena_alloc(&gang->arena, (size_t)wanted, sizeof *gang->hands, gang->err);
    if (!gang->hands || !hire(gang, &gang->hands[0], gang->err))
        return false;
    struct error ignored;
    while (hired < wanted && hire(gang, &gang->hands[hired], &ignored))
        hired++;
    gang->load.threads = gang->runner->threads / hired;
    threads_run(hired, work, gang);
    for (int i = 0; i < hired; i++)
        gang->runner->flags |= gang->hands[i].flags;
    *threads = hired;
    return !gang->failed && (!is_whole(stage, BATCH_RESULT) || gang->direct[BATCH_RESULT] ||
                             write_counts(gang, hired));
}

static bool refuse_size(const char *what, int64_t count, double needed, const char *memory,
                        double room, struct error *err)
{
    const double mebibyte = 1 << 20;
    return error_set(err,
                     "out of %s: %s %" PRId64
                     " values needs at least %.0f MiB, and there is room for %.6g MiB",
                     memory, what, count, ceil(needed / mebibyte), floor(room / mebibyte));
}

/* The sizes are the least that the executors need. */
bool batches_fit(const struct runner *runner, const struct stage *stage, struct error *err)
{
    const struct core *core = stage->core;
    bool counts = core->kind == CORE_COUNT;
    if (!counts && !core_orders(core->kind))
        return true;
    const char *what = counts ? "counting each of" : "ordering a list of";
    int64_t count =
        counts ? core->width
               : cut_longest_list(stage, (struct cut){0}, (struct cut){stage->unit_count, 0});
    size_t on_host = counts ? sizeof(int64_t) : 2 * sort_key_size(core->dtype);
    size_t on_device = counts || core->kind == CORE_SELECT ? dtype_size(core->result)
                                                           : 2 * sizeof(struct sort_item);
    double left = (double)budget_left(runner->graph->arena->budget);
    double device = (double)runner->options.device_size;
    if ((double)count * (double)on_host > left)
        return refuse_size(what, count, (double)count * (double)on_host, "memory", left, err) ||
               error_hint(err, "the budget is the memory available, or $TENSQ_MEMORY if set");
    if (device > 0 && (double)count * (double)on_device > device)
        return refuse_size(what, count, (double)count * (double)on_device, "GPU memory", device,
                           err) ||
               error_hint(err, "use --device cpu");
    return true;
}

bool batches_run(struct runner *runner, const struct stage *stage, int *threads, struct error *err)
{
    struct gang gang = {runner,
                        stage,
                        {.budget = runner->graph->arena->budget},
                        {.core = stage->core},
                        .claim = PTHREAD_MUTEX_INITIALIZER,
                        .err = err};
    bool ran = run_in(&gang, threads);
    arena_release(&gang.arena);
    return ran;
}
