/* Running a plan: the lives of its storages, and which pipes can stream. */
#include "run/run.h"

#include "graph/discard.h"
#include "plan/tiling.h"
#include "run/batches.h"
#include "run/crew.h"
#include "run/cuts.h"
#include "run/events.h"
#include "run/joined.h"
#include "run/temporary.h"

/* Reductions, selections and counts are small and dear, so up to this many bytes of them outlive
 * their plan. */
enum { KEPT_SIZE_MAX = 8 << 20 };

static struct storage *unpadded(struct storage *storage)
{
    return storage->padded ? unpadded(storage->padded) : storage;
}

static size_t part_count(struct storage *storage)
{
    return !storage                          ? 0
           : storage->kind == STORAGE_JOINED ? unpadded(storage)->node->input_count
                                             : 1;
}

/* The storages that a load reads in the end: its parts, or itself. */
static struct storage *part_of(struct storage *storage, size_t index)
{
    return storage->kind == STORAGE_JOINED ? unpadded(storage)->parts[index].storage : storage;
}

static bool is_pipe(const struct source *source)
{
    return source && !source->memory && source->sequential;
}

/* Adds `change` to a shared stream's counter for each load of it. */
static void count_shared_readers(const struct stage *stage, int change)
{
    for (; stage; stage = stage->next) {
        for (int i = 0; i < stage->program.load_count; i++) {
            for (size_t j = 0; j < part_count(stage->loads[i].storage); j++) {
                const struct source *source = part_of(stage->loads[i].storage, j)->source;
                if (source && source->shared_readers)
                    *source->shared_readers += change;
            }
        }
    }
}

/* A pipe must have no other reader at all. A compressed source can start again, so it is enough
 * that it has no other in the stage. */
static bool reads_alone(const struct stage *stage, const struct port *load, enum run_mode mode)
{
    const struct source *source = load->storage->source;
    if (!source->compressed)
        return mode == RUN_LAST && load->storage->reader_count == 1 &&
               (!source->shared_readers || *source->shared_readers == 1);
    for (int i = 0; i < stage->program.load_count; i++) {
        const struct port *each = &stage->loads[i];
        const struct source *other = each != load && each->storage ? each->storage->source : NULL;
        if (other == source ||
            (other && other->shared_readers && other->shared_readers == source->shared_readers))
            return false;
    }
    return true;
}

static bool reads_in_order(const struct runner *runner, const struct stage *stage, int load)
{
    return stage->core ? core_descriptor_of(stage->core->kind)->shares[load] != SHARE_WHOLE &&
                             cuts_are_in_order(stage, runner->options.buffer_size)
                       : tiling_reads_in_order(stage, &stage->loads[load]);
}

/* Sets bit i if load i has a pipe that the stage cannot read as it comes. */
static uint64_t find_spooled(const struct runner *runner, const struct stage *stage,
                             enum run_mode mode)
{
    uint64_t spooled = 0;
    for (int i = 0; i < stage->program.load_count; i++) {
        const struct port *load = &stage->loads[i];
        for (size_t j = 0; j < part_count(load->storage); j++) {
            const struct storage *part = part_of(load->storage, j);
            if (is_pipe(part->source) &&
                !(part == load->storage && reads_alone(stage, load, mode) &&
                  reads_in_order(runner, stage, i)))
                spooled |= UINT64_C(1) << i;
        }
    }
    return spooled;
}

static bool spool_pipes(const struct stage *stage, uint64_t spooled, struct error *err)
{
    for (int i = 0; i < stage->program.load_count; i++) {
        for (size_t j = 0; (spooled >> i & 1) && j < part_count(stage->loads[i].storage); j++) {
            struct source *source = part_of(stage->loads[i].storage, j)->source;
            if (is_pipe(source) && !source->spool(source, err))
                return false;
        }
    }
    return true;
}

static int64_t size_of(const struct storage *storage)
{
    return storage->node->count * (int64_t)dtype_size(storage->node->dtype);
}

static bool is_worth_keeping(const struct runner *runner, const struct storage *storage,
                             enum run_mode mode)
{
    const struct node *node = storage->node;
    bool condenses = node->row.length > 0 || node->kind == NODE_PRODUCT ||
                     (node->kind == NODE_CORE && core_descriptor_of(node->core->kind)->condenses);
    /* A concatenation may not be whole until a later stage. */
    return mode == RUN_AGAIN && condenses && node->kind != NODE_CONCAT && !node->source &&
           size_of(storage) <= KEPT_SIZE_MAX - runner->kept_size;
}

static bool open_temporary(struct runner *runner, struct arena *arena, struct storage *storage,
                           enum run_mode mode, struct error *err)
{
    if (storage->source)
        return true;
    storage->on_device = size_of(storage) < runner->options.device_size && !storage->is_part &&
                         !is_worth_keeping(runner, storage, mode);
    return runner->explains ||
           temporary_open(arena, storage, runner->executor, runner->options.held_size, err);
}

static bool open_storages(struct runner *runner, struct arena *arena, struct stage *stage,
                          enum run_mode mode, struct error *err)
{
    for (int i = 0; i < stage->program.load_count; i++) {
        struct storage *storage = stage->loads[i].storage;
        if (storage && storage->kind == STORAGE_JOINED && !joined_open(arena, storage, err))
            return false;
    }
    for (int i = 0; i < stage->program.store_count; i++) {
        struct storage *storage = stage->stores[i].storage;
        if (storage->kind == STORAGE_TEMPORARY &&
            !open_temporary(runner, arena, storage, mode, err))
            return false;
    }
    if (executor_has_device(runner->executor) && !stage->core)
        tiling_choose(stage, &runner->options);
    return true;
}

static bool keep_reduction(struct runner *runner, const struct storage *storage, struct error *err)
{
    struct node *node = storage->node;
    int64_t size = size_of(storage);
    runner->kept_size += size;
    void *copy = arena_copy(runner->graph->arena, storage->source->memory, (size_t)size, err);
    node->source = graph_memory_source(runner->graph, node->dtype, node->count, copy);
    return node->source != NULL;
}

static bool close_storages(struct runner *runner, const struct stage *stage, enum run_mode mode,
                           struct error *err)
{
    for (int i = 0; i < stage->program.store_count; i++) {
        const struct storage *storage = stage->stores[i].storage;
        if (storage->kind == STORAGE_TEMPORARY && storage->source->memory &&
            is_worth_keeping(runner, storage, mode) && !keep_reduction(runner, storage, err))
            return false;
    }
    for (int i = 0; i < stage->program.load_count; i++) {
        for (size_t j = 0; j < part_count(stage->loads[i].storage); j++) {
            struct storage *part = part_of(stage->loads[i].storage, j);
            if (part->kind == STORAGE_TEMPORARY && part->last_reader == stage)
                temporary_close(part);
        }
    }
    return true;
}

static bool run_stage(struct runner *runner, struct arena *arena, struct stage *stage,
                      enum run_mode mode, struct error *err)
{
    struct observer *observer = runner->observer;
    if (!open_storages(runner, arena, stage, mode, err))
        return false;
    uint64_t spooled = find_spooled(runner, stage, mode);
    if (observer && observer->begin)
        observer->begin(observer, stage, spooled);
    if (runner->explains)
        return true;
    int threads;
    if (!spool_pipes(stage, spooled, err) ||
        !(stage->core ? batches_run : crew_run)(runner, stage, &threads, err))
        return false;
    if (observer && observer->end)
        observer->end(observer, stage, threads);
    return close_storages(runner, stage, mode, err);
}

static bool run_plan(struct runner *runner, struct arena *arena, struct stage *plan,
                     enum run_mode mode, struct error *err)
{
    bool ran = true;
    count_shared_readers(plan, 1);
    for (struct stage *stage = plan; ran && stage; stage = stage->next)
        ran = run_stage(runner, arena, stage, mode, err);
    count_shared_readers(plan, -1);
    return ran;
}

/* The roots as they are planned, or NULL with the error set. */
static struct root *guarded_roots(struct graph *g, struct arena *arena, const struct root *roots,
                                  size_t count)
{
    struct root *guarded = arena_alloc(arena, count, sizeof *guarded, g->err);
    struct node **nodes = arena_alloc(arena, count, sizeof(struct node *), g->err);
    if (!guarded || !nodes)
        return NULL;
    for (size_t i = 0; i < count; i++)
        nodes[i] = roots[i].node;
    if (!graph_discard_events(g, nodes, count))
        return NULL;
    for (size_t i = 0; i < count; i++)
        guarded[i] = (struct root){nodes[i], roots[i].sink};
    return guarded;
}

bool run_raise(struct runner *runner, unsigned flags, struct error *err)
{
    runner->flags |= flags;
    return events_check(flags, runner->allowed, err);
}

bool run_roots(struct runner *runner, const struct root *roots, size_t count, enum run_mode mode,
               struct error *err)
{
    for (size_t i = 0; i < count; i++)
        if ((runner->graph->asked_for = roots[i].node->placeholder))
            return error_set(err, "internal fault in the plan: a placeholder has no elements");
    struct arena arena = {.budget = runner->graph->arena->budget};
    struct executor *usual = runner->executor;
    struct plan_options options = runner->options;
    struct stage *stage = NULL;
    mode = runner->revisits ? RUN_AGAIN : mode;
    bool ran = (roots = guarded_roots(runner->graph, &arena, roots, count)) &&
               plan_build(&arena, &options, roots, count, &stage, err);
    if (ran && runner->dispatcher)
        runner->dispatcher->dispatch(runner->dispatcher, runner, stage);
    if (runner->executor != usual)
        ran = plan_build(&arena, &runner->options, roots, count, &stage, err);
    for (const struct stage *each = stage; ran && each && !runner->explains; each = each->next)
        ran = !each->core || batches_fit(runner, each, err);
    ran = ran && run_plan(runner, &arena, stage, mode, err);
    arena_release(&arena);
    runner->executor = usual;
    runner->options = options;
    return ran;
}

bool run_keep(struct runner *runner, struct node *node, struct error *err)
{
    struct storage kept = {STORAGE_TEMPORARY, .node = node};
    if (node->source)
        return true;
    if (!temporary_open(runner->graph->arena, &kept, runner->executor, runner->options.held_size,
                        err) ||
        !run_roots(runner, &(struct root){node, kept.sink}, 1, RUN_AGAIN, err))
        return false;
    node->source = kept.source;
    return true;
}

bool run_find_excess(struct runner *runner, struct node *node, struct node **excess,
                     struct error *err)
{
    struct arena arena = {.budget = runner->graph->arena->budget};
    struct stage *stage = NULL;
    struct root root = {node, &(struct sink){.name = "output"}};
    bool planned = graph_discard_events(runner->graph, &root.node, 1) &&
                   plan_build(&arena, &runner->options, &root, 1, &stage, err);
    for (*excess = NULL; planned && stage; stage = stage->next) {
        for (int i = 0; i < stage->program.store_count; i++) {
            const struct storage *storage = stage->stores[i].storage;
            if (storage->kind == STORAGE_TEMPORARY && storage->node->count / 2 >= node->count &&
                !is_worth_keeping(runner, storage, RUN_AGAIN))
                *excess = storage->node;
        }
    }
    arena_release(&arena);
    return planned;
}

static bool force_in(struct runner *runner, struct arena *scratch, struct node *const *nodes,
                     size_t count, enum run_mode mode, struct error *err)
{
    struct graph *g = runner->graph;
    struct root *roots = arena_alloc(scratch, count, sizeof *roots, err);
    struct sink *sinks = arena_alloc(scratch, count, sizeof *sinks, err);
    if (!roots || !sinks)
        return false;
    size_t wanted = 0;
    for (size_t i = 0; i < count; i++) {
        if (node_is_in_memory(nodes[i]))
            continue;
        sinks[wanted].name = "memory";
        sinks[wanted].memory =
            arena_alloc(g->arena, (size_t)nodes[i]->count, dtype_size(nodes[i]->dtype), err);
        if (!sinks[wanted].memory)
            return false;
        roots[wanted] = (struct root){nodes[i], &sinks[wanted]};
        wanted++;
    }
    if (!run_roots(runner, roots, wanted, mode, err))
        return false;
    for (size_t i = 0; i < wanted && !runner->explains; i++) {
        struct node *node = roots[i].node;
        if (!(node->source = graph_memory_source(g, node->dtype, node->count, sinks[i].memory)))
            return false;
    }
    return true;
}

bool run_force(struct runner *runner, struct node *const *nodes, size_t count, enum run_mode mode,
               struct error *err)
{
    struct arena scratch = {.budget = runner->graph->arena->budget};
    bool forced = force_in(runner, &scratch, nodes, count, mode, err);
    arena_release(&scratch);
    return forced;
}
