/* Running a plan, and the lives of its storages. */
#include "run/run.h"

#include "graph/discard.h"
#include "graph/holds.h"
#include "plan/tiling.h"
#include "run/events.h"
#include "run/fit.h"
#include "run/joined.h"
#include "run/pipes.h"
#include "run/scheduler.h"
#include "run/temporary.h"

/* Only the host can read the parts of a concatenation, and what is kept. */
static bool open_temporary(struct runner *runner, struct arena *arena, struct storage *storage,
                           struct error *err)
{
    if (storage->source)
        return true;
    storage->on_device =
        storage_size(storage) < runner->options.device_size && !storage->is_part && !storage->owner;
    return runner->explains ||
           temporary_open(arena, storage, runner->executor, &runner->options, err);
}

static bool open_storages(struct runner *runner, struct arena *arena, const struct stage *stage,
                          struct error *err)
{
    const struct section *storing = stage_storing(stage);
    const struct port *load;
    for (int i = 0; (load = stage_load(stage, i)); i++)
        if (load->storage && load->storage->kind == STORAGE_JOINED &&
            !joined_open(arena, load->storage, err))
            return false;
    for (int i = 0; i < storing->program.store_count; i++) {
        struct storage *storage = storing->stores[i].storage;
        if (storage->kind == STORAGE_TEMPORARY && !open_temporary(runner, arena, storage, err))
            return false;
    }
    for (int i = 0; i < STAGE_SECTIONS && executor_has_device(runner->executor); i++)
        if (stage->sections[i])
            tiling_choose(stage->sections[i], &runner->options);
    return true;
}

static void close_storages(const struct stage *stage)
{
    const struct port *load;
    struct storage *part;
    for (int i = 0; (load = stage_load(stage, i)); i++)
        for (size_t j = 0; (part = port_part(load, j)); j++)
            if (part->kind == STORAGE_TEMPORARY && part->last_reader == stage && !part->owner)
                temporary_close(part);
}

static bool run_stage(struct runner *runner, struct arena *arena, const struct stage *stage,
                      enum run_mode mode, struct error *err)
{
    struct observer *observer = runner->observer;
    if (!open_storages(runner, arena, stage, err))
        return false;
    pipes_find_spooled(stage, mode);
    if (observer && observer->begin)
        observer->begin(observer, stage);
    if (runner->explains)
        return true;
    int threads;
    if (!pipes_spool(stage, err) || !scheduler_run(runner, stage, &threads, err))
        return false;
    if (observer && observer->end)
        observer->end(observer, stage, threads);
    close_storages(stage);
    return true;
}

static bool keep_results(struct graph *g, const struct plan *plan)
{
    for (size_t i = 0; i < plan->computed_count; i++)
        plan->computed[i]->times_computed++;
    for (const struct stage *stage = plan->first; stage; stage = stage->next) {
        const struct section *storing = stage_storing(stage);
        for (int i = 0; i < storing->program.store_count; i++)
            if (storing->stores[i].storage->owner && !temporary_keep(g, storing->stores[i].storage))
                return false;
    }
    return true;
}

static bool run_plan(struct runner *runner, struct arena *arena, const struct plan *plan,
                     enum run_mode mode, struct error *err)
{
    bool ran = true;
    for (const struct stage *stage = plan->first; stage && !runner->explains; stage = stage->next)
        if (!fit_check(runner, stage->sections[SECTION_MAIN], err))
            return false;
    pipes_count_readers(plan->first, 1);
    for (const struct stage *stage = plan->first; ran && stage; stage = stage->next)
        ran = run_stage(runner, arena, stage, mode, err);
    pipes_count_readers(plan->first, -1);
    return ran && (runner->explains || keep_results(runner->graph, plan));
}

/* Roots that were planned as one node have one storage, which only the last of them owns. */
static bool share_results(struct graph *g, const struct root *roots, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        struct node *node = roots[i].owner;
        if (roots[i].sink || node->source)
            continue;
        const struct root *last = &roots[count - 1];
        while (last->node != roots[i].node)
            last--;
        if (!node_is_in_memory(last->owner))
            return error_set(g->err, "internal fault in the plan: a result was not kept");
        struct source *source = graph_memory_source(
            g, node->dtype, node->count,
            arena_copy(g->arena, last->owner->source->memory, (size_t)node_size(node), g->err));
        if (!source)
            return false;
        graph_keep(g, node, source, NULL);
    }
    return true;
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
        guarded[i] = (struct root){nodes[i], roots[i].sink, roots[i].node, roots[i].needs_memory};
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
        if (roots[i].node->placeholder)
            return graph_ask_for(runner->graph, roots[i].node->placeholder);
    struct arena arena = {.budget = runner->graph->arena->budget};
    struct executor *usual = runner->executor;
    struct plan_options options = runner->options;
    struct plan plan;
    mode = runner->revisits ? RUN_AGAIN : mode;
    if (mode != RUN_LAST)
        graph_settle_holds(runner->graph);
    bool ran = (roots = guarded_roots(runner->graph, &arena, roots, count)) &&
               plan_build(&arena, &options, roots, count, mode == RUN_LAST, &plan, err);
    if (ran && runner->dispatcher)
        runner->dispatcher->dispatch(runner->dispatcher, runner, plan.first);
    if (runner->executor != usual)
        ran = plan_build(&arena, &runner->options, roots, count, mode == RUN_LAST, &plan, err);
    ran = ran && run_plan(runner, &arena, &plan, mode, err) &&
          (runner->explains || share_results(runner->graph, roots, count));
    arena_release(&arena);
    runner->executor = usual;
    runner->options = options;
    return ran;
}

bool run_keep(struct runner *runner, struct node *node, struct error *err)
{
    return node->source || node->count == 0 ||
           run_roots(runner, &(struct root){.node = node}, 1, RUN_AGAIN, err);
}

/* Lists the nodes that are not in memory yet. Nothing has to be computed for an empty one. */
static bool list_missing(struct graph *g, struct node *const *nodes, size_t count,
                         struct root *roots, size_t *missing)
{
    *missing = 0;
    for (size_t i = 0; i < count; i++) {
        struct node *node = nodes[i];
        if (node_is_in_memory(node))
            continue;
        if (node->count > 0) {
            roots[(*missing)++] = (struct root){node, .needs_memory = true};
            continue;
        }
        struct source *source = graph_memory_source(g, node->dtype, 0, node->constant);
        if (!source)
            return false;
        graph_keep(g, node, source, NULL);
    }
    return true;
}

bool run_force(struct runner *runner, struct node *const *nodes, size_t count, enum run_mode mode,
               struct error *err)
{
    struct arena scratch = {.budget = runner->graph->arena->budget};
    struct root one, *roots = count > 1 ? arena_alloc(&scratch, count, sizeof *roots, err) : &one;
    size_t missing = 0;
    bool sound = roots && list_missing(runner->graph, nodes, count, roots, &missing) &&
                 (missing == 0 || run_roots(runner, roots, missing, mode, err));
    arena_release(&scratch);
    return sound;
}

struct node *run_create(struct runner *runner, enum dtype dtype, int64_t count)
{
    return temporary_create(runner->graph, dtype, count);
}

void *run_fill(struct runner *runner, struct node *node)
{
    return temporary_fill(runner->graph, node);
}

void run_collect(struct runner *runner, size_t first)
{
    graph_sweep(runner->graph, first, temporary_drop);
}
