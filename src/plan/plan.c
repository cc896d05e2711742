/* Choosing which targets share a stage.
 *
 * Stages are planned last first: each takes the latest targets that are waiting, and what it cuts
 * becomes new targets. */
#include "plan/plan.h"

#include "base/sizes.h"
#include "plan/emit.h"
#include "plan/planner.h"
#include "plan/product.h"
#include "plan/tiling.h"

/* Up to this many points, a stage's own overhead is a reason to share it. */
enum { SMALL_DOMAIN = 1 << 14 };

struct group {
    struct target *targets[PROGRAM_STORES_MAX];
    int count;
    struct fusion fusion;
};

struct plan_options plan_default_options(void)
{
    return (struct plan_options){
        .fuse = true, .buffer_size = 256 << 10, .row_limit = 256 << 10, .held_size = 8 << 20};
}

/* Every task costs some tens of microseconds on a device, so its buffers are larger. On a small
 * device they shrink until several lanes fit. */
struct plan_options plan_options_for_device(struct plan_options options, int64_t size)
{
    enum { LARGER = 8, BUFFER_SHARE = 256, ROW_SHARE = 1024, LEAST = 64 };
    options.device_size = size_max(size, 1);
    options.buffer_size = size_floor_power_of_two(
        size_clamp(size / BUFFER_SHARE, LEAST, LARGER * options.buffer_size));
    options.row_limit = size_clamp(size / ROW_SHARE, LEAST, options.row_limit);
    return options;
}

static bool connect_loads(struct planner *planner, const struct fusion *fusion, struct stage *stage)
{
    struct port *port = stage->loads;
    for (const struct term *term = fusion->terms; term; term = term->next) {
        if (term->kind != TERM_LOAD && term->kind != TERM_IOTA)
            continue;
        struct node *node = term->node;
        *port = (struct port){.dtype = node->dtype, .access = *term->access};
        if (term->kind == TERM_LOAD && !(port->storage = planner_read(planner, node, stage)))
            return false;
        port++;
    }
    return true;
}

static struct port store_port(const struct target *target, const struct fusion *fusion)
{
    struct port port = {target->storage, target->node->dtype, fusion->target_access};
    port.access.offset = target->offset;
    for (int axis = 0; target->width > 0 && axis < fusion->domain.rank; axis++)
        if (port.access.stride[axis] >= target->width)
            port.access.stride[axis] = port.access.stride[axis] / target->width * target->pitch;
    return port;
}

static bool add_stage(struct planner *planner, struct group *group)
{
    struct fusion *fusion = &group->fusion;
    struct stage *stage = arena_alloc(planner->arena, 1, sizeof *stage, planner->err);
    struct port *ports =
        arena_alloc(planner->arena, (size_t)group->count + (size_t)fusion->load_count,
                    sizeof *ports, planner->err);
    if (!stage || !ports)
        return false;
    *stage = (struct stage){.domain = fusion->domain,
                            .stores = ports,
                            .loads = ports + group->count,
                            .next = planner->first};
    planner->first = stage;
    for (int i = 0; i < group->count; i++) {
        const struct target *target = group->targets[i];
        ports[i] = store_port(target, fusion);
        planner_take(planner, target);
    }
    if (!emit_program(planner->arena, fusion, group->count, &stage->program, planner->err) ||
        !connect_loads(planner, fusion, stage))
        return false;
    tiling_choose(stage, planner->context.options);
    return true;
}

/* Otherwise an ordinary stage copies the core from a temporary. */
static bool is_stored_by_core(const struct planner *planner, const struct target *target)
{
    if (target->node->kind == NODE_PRODUCT && planner_awaits(planner, target->node) &&
        !target_is_own_temporary(target))
        return false;
    const struct sink *sink = target->storage->sink;
    return node_kind_stands_alone(target->node->kind) && !target->node->source &&
           target->width == 0 && !(sink && sink->ordered && !sink->memory);
}

static bool add_core_stage(struct planner *planner, const struct target *target)
{
    const struct node *node = target->node;
    const struct node *last = node->inputs[node->input_count - 1];
    bool has_lists = core_descriptor_of(node->core->kind)->has_lists;
    struct stage *stage = planner_add_stage(planner, BATCH_RESULT, target);
    if (!stage)
        return false;
    stage->core = node->core;
    stage->offsets = has_lists ? last->source->memory : NULL;
    stage->unit_count = core_unit_count(node->core, node->inputs[0]->count, last->count);
    stage->counts[BATCH_RESULT] = node->count;
    for (size_t i = 0; i < node->input_count - has_lists; i++)
        if ((stage->counts[i] = node->inputs[i]->count) > 0 &&
            !planner_read_run(planner, node->inputs[i], stage, &stage->loads[i]))
            return false;
    return true;
}

static bool loads_own_target(const struct group *group)
{
    for (const struct term *term = group->fusion.terms; term; term = term->next)
        for (int i = 0; i < group->count && term->kind == TERM_LOAD; i++)
            if (group->targets[i]->node == term->node
                    ? term_is_cut(term)
                    : group->targets[i]->storage->node == term->node)
                return true;
    return false;
}

static bool may_share(const struct planner *planner, const struct target *first,
                      const struct target *candidate)
{
    return !is_stored_by_core(planner, candidate) && candidate->node->count == first->node->count &&
           candidate->width == first->width;
}

static bool is_small(const struct fusion *fusion)
{
    return box_count(&fusion->domain, false) * box_count(&fusion->domain, true) <= SMALL_DOMAIN;
}

/* Adds the candidate if that costs no further temporary, and saves a load or is small. */
static bool try_sharing(struct planner *planner, struct group *group, struct target *candidate,
                        bool *shared)
{
    *shared = false;
    if (!may_share(planner, group->targets[0], candidate))
        return true;
    struct group larger = *group;
    struct fusion alone;
    larger.targets[larger.count++] = candidate;
    if (!fuse(&planner->context, &candidate, 1, &alone, planner->err) ||
        !fuse(&planner->context, larger.targets, larger.count, &larger.fusion, planner->err))
        return false;
    const struct fusion *before = &group->fusion, *after = &larger.fusion;
    *shared = after->cut_count <= before->cut_count + alone.cut_count &&
              (is_small(after) || after->load_count < before->load_count + alone.load_count) &&
              !loads_own_target(&larger);
    if (*shared)
        *group = larger;
    return true;
}

/* A short cut for small stages, whose planning costs more than their work: one walk for all the
 * candidates in place of two for each. */
static bool try_sharing_all(struct planner *planner, struct group *group, const struct group *all)
{
    if (all->count <= 2 || !is_small(&group->fusion) || group->fusion.cut_count > 0)
        return true;
    for (int i = 1; i < all->count; i++)
        if (!may_share(planner, all->targets[0], all->targets[i]))
            return true;
    struct group larger = *all;
    if (!fuse(&planner->context, larger.targets, larger.count, &larger.fusion, planner->err))
        return false;
    if (larger.fusion.cut_count == 0 && is_small(&larger.fusion) && !loads_own_target(&larger))
        *group = larger;
    return true;
}

static bool plan_stage(struct planner *planner, struct target *target)
{
    struct group group = {.targets = {target}, .count = 1}, all = group;
    while (planner->context.options->fuse && all.count < PROGRAM_STORES_MAX &&
           (target = queue_pop(&planner->waiting)))
        all.targets[all.count++] = target;
    if (!fuse(&planner->context, group.targets, 1, &group.fusion, planner->err) ||
        !try_sharing_all(planner, &group, &all))
        return false;
    for (int i = group.count; i < all.count; i++) {
        bool shared;
        if (!try_sharing(planner, &group, all.targets[i], &shared) ||
            (!shared && !planner_queue(planner, all.targets[i])))
            return false;
    }
    return add_stage(planner, &group);
}

bool plan_build(struct arena *arena, const struct plan_options *options, const struct root *roots,
                size_t count, struct stage **first, struct error *err)
{
    struct planner planner = {.arena = arena, .scratch.budget = arena->budget, .err = err};
    planner.context = (struct fusion_context){&planner.scratch, options, &planner, planner_awaits};
    bool planned = true;
    for (size_t i = 0; i < count && planned; i++)
        planned = planner_add_root(&planner, &roots[i]);
    for (struct target *target; planned && (target = queue_pop(&planner.waiting));) {
        if (!is_stored_by_core(&planner, target))
            planned = plan_stage(&planner, target);
        else if (target->node->kind == NODE_PRODUCT)
            planned = product_add_stage(&planner, target);
        else
            planned = add_core_stage(&planner, target);
        arena_release(&planner.scratch);
    }
    *first = planner.first;
    return planned;
}
