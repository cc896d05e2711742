/* Batches are cut so that their lists and elements together come to about one buffer. Workers take
 * them in any order. */
#include "run/batches.h"

#include "base/sizes.h"
#include "base/threads.h"

/* A source whose batches would need larger buffers than this is mapped. */
enum { BUFFER_SIZE_MAX = 8 << 20 };

struct hand {
    struct batch_lane *lane;
    char *buffers[BATCH_ARRAYS];
    unsigned flags;
};

struct gang {
    struct runner *runner;
    const struct stage *stage;
    struct arena arena;
    struct batch_load load;
    const struct port *ports[BATCH_ARRAYS]; /* NULL for an array without elements */
    char *direct[BATCH_ARRAYS];             /* the whole array, if it needs no buffer */
    int64_t *cuts; /* where each batch starts, in lists or for a gather in picks; then the end */
    int64_t batch_count;
    struct hand *hands;
    _Atomic int64_t next;
    atomic_bool failed;
    struct error *err;
};

/* The number of an array's first element in a batch that starts at `cut`. */
static int64_t start_of(const struct gang *gang, enum batch_array array, int64_t cut)
{
    const struct stage *stage = gang->stage;
    switch (stage->primitive->kind) {
    case PRIMITIVE_GATHER:
        return array == BATCH_VALUES  ? 0
               : array == BATCH_PICKS ? cut
                                      : cut * stage->primitive->width;
    case PRIMITIVE_LOCATE:
        return array == BATCH_RESULT   ? stage->offsets[cut]
               : array == BATCH_VALUES ? size_min(cut * FILTER_RUN, stage->value_count)
                                       : 0;
    case PRIMITIVE_FILTER:
        return array == BATCH_RESULT ? stage->offsets[cut]
                                     : size_min(cut * FILTER_RUN, stage->value_count);
    case PRIMITIVE_REPEAT:
        return array == BATCH_VALUES ? cut : array == BATCH_RESULT ? stage->offsets[cut] : 0;
    case PRIMITIVE_REDUCE:
        return array == BATCH_RESULT ? cut : array == BATCH_VALUES ? stage->offsets[cut] : 0;
    default:
        return array == BATCH_PICKS ? 0 : stage->offsets[cut];
    }
}

static struct batch_extent extent_of(const struct gang *gang, int64_t first, int64_t end)
{
    struct batch_extent extent = {.lists = gang->stage->offsets ? end - first : 0};
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++)
        extent.counts[array] = start_of(gang, array, end) - start_of(gang, array, first);
    if (gang->stage->primitive->kind == PRIMITIVE_GATHER)
        extent.counts[BATCH_VALUES] = gang->stage->value_count;
    return extent;
}

static int64_t weight_before(const struct gang *gang, int64_t cut)
{
    return start_of(gang, BATCH_VALUES, cut) + start_of(gang, BATCH_RESULT, cut);
}

static int64_t longest_list(const struct gang *gang, int64_t first, int64_t end)
{
    const int64_t *offsets = gang->stage->offsets;
    int64_t longest = 0;
    for (int64_t i = first; offsets && i < end; i++)
        longest = size_max(longest, offsets[i + 1] - offsets[i]);
    return longest;
}

/* The furthest cut after `first` that keeps the batch within its weight, or else the next. */
static int64_t next_cut(const struct gang *gang, int64_t first, int64_t end)
{
    int64_t most = gang->runner->options.buffer_size / (int64_t)sizeof(int64_t);
    int64_t low = first + 1, high = size_min(end, first + most);
    most += weight_before(gang, first);
    while (low < high) {
        int64_t middle = high - (high - low) / 2;
        if (weight_before(gang, middle) <= most)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static bool cut_batches(struct gang *gang)
{
    const struct stage *stage = gang->stage;
    struct batch_extent *largest = &gang->load.largest;
    int64_t end =
        stage->offsets ? stage->list_count : stage->domain.extent[0] / stage->primitive->width;
    for (int64_t first = 0, cut;; first = cut) {
        gang->cuts = arena_grow(&gang->arena, gang->cuts, (size_t)gang->batch_count,
                                sizeof *gang->cuts, gang->err);
        if (!gang->cuts)
            return false;
        if ((gang->cuts[gang->batch_count] = first) == end)
            return true;
        gang->batch_count++;
        struct batch_extent extent = extent_of(gang, first, cut = next_cut(gang, first, end));
        for (enum batch_array array = 0; array < BATCH_ARRAYS; array++)
            largest->counts[array] = size_max(largest->counts[array], extent.counts[array]);
        largest->lists = size_max(largest->lists, extent.lists);
        /* A bound is enough, and spares a pass over the offsets. */
        largest->longest = size_max(
            largest->longest, stage->offsets ? stage->offsets[cut] - stage->offsets[first] : 0);
    }
}

static size_t largest_size(const struct gang *gang, enum batch_array array)
{
    return (size_t)gang->load.largest.counts[array] *
           batch_element_size(gang->stage->primitive, array);
}

static char *allocate(struct gang *gang, size_t size, struct error *err)
{
    char *block = budget_alloc(gang->arena.budget, size, err);
    return block && arena_adopt(&gang->arena, block, err) ? block : NULL;
}

/* A gather needs all its values at hand, so if they cannot be mapped they are read once. */
static bool reach_array(struct gang *gang, enum batch_array array)
{
    const struct port *port = gang->ports[array];
    struct storage *storage = port->storage;
    bool whole = array == BATCH_VALUES && gang->stage->primitive->kind == PRIMITIVE_GATHER;
    const void *start = storage->on_device      ? storage->address
                        : array == BATCH_RESULT ? storage->sink->memory
                                                : storage->source->memory;
    gang->load.on_device[array] = storage->on_device;
    if (!start && array != BATCH_RESULT && storage->source->map &&
        largest_size(gang, array) > BUFFER_SIZE_MAX)
        start = storage->source->map(storage->source);
    if (start)
        gang->direct[array] = (char *)start + (size_t)port->access.offset * dtype_size(port->dtype);
    return start || !whole ||
           ((gang->direct[array] = allocate(gang, largest_size(gang, array), gang->err)) &&
            source_read(storage->source, port->access.offset, gang->stage->value_count,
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
            !(hand->buffers[array] = allocate(gang, largest_size(gang, array), err)))
            return false;
    return executor->open_batches(executor, &gang->load, gang->arena.budget, &hand->lane, err) &&
           arena_defer(&gang->arena, close_lane, hand->lane, err);
}

static bool run_batch(const struct gang *gang, struct hand *hand, int64_t first, int64_t end,
                      struct error *err)
{
    const struct stage *stage = gang->stage;
    struct batch batch = {extent_of(gang, first, end),
                          .offsets = stage->offsets ? stage->offsets + first : NULL,
                          .first_value = start_of(gang, BATCH_VALUES, first)};
    if (batch.extent.counts[BATCH_RESULT] == 0)
        return true;
    if (executor_has_device(gang->runner->executor))
        batch.extent.longest = longest_list(gang, first, end);
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++) {
        const struct port *port = gang->ports[array];
        int64_t start = start_of(gang, array, first), count = batch.extent.counts[array];
        batch.arrays[array] = gang->direct[array]
                                  ? gang->direct[array] + (size_t)start * dtype_size(port->dtype)
                                  : hand->buffers[array];
        if (array != BATCH_RESULT && count > 0 && !gang->direct[array] &&
            !source_read(port->storage->source, port->access.offset + start, count,
                         hand->buffers[array], err))
            return false;
    }
    const struct port *store = gang->ports[BATCH_RESULT];
    struct sink *sink = store->storage->sink;
    return hand->lane->run(hand->lane, &batch, &hand->flags, err) &&
           (gang->direct[BATCH_RESULT] ||
            sink->write(sink, store->access.offset + start_of(gang, BATCH_RESULT, first),
                        hand->buffers[BATCH_RESULT],
                        (size_t)batch.extent.counts[BATCH_RESULT] * dtype_size(store->dtype), err));
}

static void work(void *context, int index)
{
    struct gang *gang = context;
    struct observer *observer = index == 0 ? gang->runner->observer : NULL;
    struct error err;
    for (int64_t i; !gang->failed && (i = gang->next++) < gang->batch_count;) {
        if (!run_batch(gang, &gang->hands[index], gang->cuts[i], gang->cuts[i + 1], &err) &&
            !atomic_exchange(&gang->failed, true))
            *gang->err = err;
        if (observer && observer->progress)
            observer->progress(observer, (double)(i + 1) / (double)gang->batch_count);
    }
}

/* Every lane of a device would need its own copy of a gather's values. */
static int64_t hands_wanted(const struct gang *gang)
{
    bool copies_values = executor_has_device(gang->runner->executor) &&
                         gang->stage->primitive->kind == PRIMITIVE_GATHER &&
                         !gang->load.on_device[BATCH_VALUES];
    return copies_values ? 1 : size_min(runner_threads(gang->runner), gang->batch_count);
}

static bool run_in(struct gang *gang, int *threads)
{
    const struct stage *stage = gang->stage;
    if (!cut_batches(gang))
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
    threads_run(hired, work, gang);
    for (int i = 0; i < hired; i++)
        gang->runner->flags |= gang->hands[i].flags;
    *threads = hired;
    return !gang->failed;
}

bool batches_run(struct runner *runner, const struct stage *stage, int *threads, struct error *err)
{
    struct gang gang = {runner,
                        stage,
                        {.budget = runner->graph->arena->budget},
                        {.primitive = stage->primitive},
                        .err = err};
    bool ran = run_in(&gang, threads);
    arena_release(&gang.arena);
    return ran;
}
