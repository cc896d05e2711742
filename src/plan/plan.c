/* Choosing which targets share a stage, and the storages between stages.
 *
 * Stages are planned last first: each takes the latest targets that are waiting, and what it cuts
 * becomes new targets. */
#include "plan/plan.h"

#include "base/sizes.h"
#include "gpu/tune.h"
#include "plan/emit.h"
#include "plan/queue.h"
#include "plan/tiling.h"

/* Up to this many points, a stage's own overhead is a reason to share it. */
enum { SMALL_DOMAIN = 1 << 14 };

enum { ASSEMBLY_SHARE = 4 };

struct planner {
    struct arena *arena;
    struct arena scratch; /* for the terms of one stage */
    struct fusion_context context;
    struct queue waiting;
    struct table storages; /* of the given sources */
    struct table temporaries;
    int temporary_count;
    struct stage *first;
    struct error *err;
};

/* A node's temporary while a stage to write it has yet to be planned, and NULL afterwards. */
struct awaited {
    const struct node *node;
    struct storage *storage;
};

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
        size_clamp(size / BUFFER_SHARE, LEAST, tune("LARGER", LARGER) * options.buffer_size));
    options.row_limit = size_clamp(size / ROW_SHARE, LEAST, options.row_limit);
    return options;
}

static bool awaited_matches(const void *item, const void *node)
{
    return ((const struct awaited *)item)->node == node;
}

static struct awaited *find_awaited(const struct planner *planner, const struct node *node)
{
    return table_find(&planner->temporaries, table_hash(node->id, NULL, 0), awaited_matches, node);
}

static bool is_awaited(const void *planner, const struct node *node)
{
    const struct awaited *awaited = find_awaited(planner, node);
    return awaited && awaited->storage;
}

static bool add_target(struct planner *planner, struct target model)
{
    struct target *target = arena_copy(planner->arena, &model, sizeof model, planner->err);
    return target &&
           queue_push(&planner->waiting, planner->arena, model.node->id, target, planner->err);
}

static struct storage *new_storage(struct planner *planner, struct storage model)
{
    return arena_copy(planner->arena, &model, sizeof model, planner->err);
}

/* Has each part of a concatenation stored straight to its place. */
static bool add_parts(struct planner *planner, struct storage *storage)
{
    const struct node *node = storage->node;
    int64_t rows = shape_count_between(node->shape, 0, node->axis), offset = 0;
    for (size_t i = 0; i < node->input_count; i++) {
        int64_t width = node->inputs[i]->count / rows;
        if (!add_target(planner, (struct target){node->inputs[i], storage, offset,
                                                 rows > 1 ? width : 0, node->count / rows}))
            return false;
        offset += width;
    }
    return true;
}

static bool is_run_of_source(const struct node *node)
{
    return node->source ||
           (node->kind == NODE_VIEW && node->inputs[0]->source && layout_is_run(node->view));
}

/* A concatenation of computed parts is put together on a device, if that has ample room. */
static bool is_assembled(const struct planner *planner, const struct node *node)
{
    if (node->kind != NODE_CONCAT || node->count * (int64_t)dtype_size(node->dtype) >
                                         planner->context.options->device_size / ASSEMBLY_SHARE)
        return false;
    for (size_t i = 0; i < node->input_count; i++)
        if (!is_run_of_source(node->inputs[i]))
            return true;
    return false;
}

static struct storage *temporary_for(struct planner *planner, struct node *node)
{
    struct awaited *awaited = find_awaited(planner, node);
    if (!awaited) {
        awaited = arena_alloc(planner->arena, 1, sizeof *awaited, planner->err);
        if (!awaited || !table_add(&planner->temporaries, planner->arena,
                                   table_hash(node->id, NULL, 0), awaited, planner->err))
            return NULL;
        awaited->node = node;
    }
    if (awaited->storage)
        return awaited->storage;
    awaited->storage = new_storage(planner, (struct storage){.kind = STORAGE_TEMPORARY,
                                                             .node = node,
                                                             .number = ++planner->temporary_count});
    bool added = awaited->storage &&
                 (is_assembled(planner, node)
                      ? add_parts(planner, awaited->storage)
                      : add_target(planner, (struct target){node, .storage = awaited->storage}));
    return added ? awaited->storage : NULL;
}

static bool storage_matches(const void *item, const void *source)
{
    return ((const struct storage *)item)->source == source;
}

static struct storage *given_storage(struct planner *planner, struct node *node)
{
    uint64_t hash = table_hash(0, &node->source, sizeof node->source);
    struct storage *storage = table_find(&planner->storages, hash, storage_matches, node->source);
    if (storage)
        return storage;
    storage = new_storage(planner, (struct storage){.node = node, .source = node->source});
    return storage && table_add(&planner->storages, planner->arena, hash, storage, planner->err)
               ? storage
               : NULL;
}

/* The storage of a source, or else the node's temporary, as read by a stage. */
static struct storage *read_storage(struct planner *planner, struct node *node,
                                    const struct stage *stage)
{
    struct storage *storage =
        node->source ? given_storage(planner, node) : temporary_for(planner, node);
    if (storage && storage->reader_count++ == 0)
        storage->last_reader = stage;
    return storage;
}

/* Parts that are runs of a source are read where they lie; the others are computed first. */
static struct storage *joined_storage(struct planner *planner, struct node *node,
                                      const struct stage *stage)
{
    struct storage_part *parts =
        arena_alloc(planner->arena, node->input_count, sizeof *parts, planner->err);
    for (size_t i = 0; parts && i < node->input_count; i++) {
        struct node *part = node->inputs[i];
        if (!part->source && is_run_of_source(part)) {
            parts[i].offset = part->view->access.offset;
            part = part->inputs[0];
        }
        if (!(parts[i].storage = read_storage(planner, part, stage)))
            return NULL;
        parts[i].storage->is_part = true;
    }
    struct storage joined = {.kind = STORAGE_JOINED, .node = node, .parts = parts};
    return parts ? new_storage(planner, joined) : NULL;
}

static bool connect_loads(struct planner *planner, const struct fusion *fusion, struct stage *stage)
{
    struct port *port = stage->loads;
    for (const struct term *term = fusion->terms; term; term = term->next) {
        if (term->kind != TERM_LOAD && term->kind != TERM_IOTA)
            continue;
        struct node *node = term->node;
        *port = (struct port){.dtype = node->dtype, .access = *term->access};
        if (term->kind == TERM_LOAD) {
            port->storage =
                node->kind == NODE_CONCAT && !node->source && !is_assembled(planner, node)
                    ? joined_storage(planner, node, stage)
                    : read_storage(planner, node, stage);
            if (!port->storage)
                return false;
        }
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
        if (target->storage->kind == STORAGE_TEMPORARY)
            find_awaited(planner, target->storage->node)->storage = NULL;
    }
    if (!emit_program(planner->arena, fusion, group->count, &stage->program, planner->err) ||
        !connect_loads(planner, fusion, stage))
        return false;
    tiling_choose(stage, planner->context.options);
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

/* Adds the candidate if that costs no further temporary, and saves a load or is small. */
static bool try_sharing(struct planner *planner, struct group *group, struct target *candidate,
                        bool *shared)
{
    *shared = false;
    if (candidate->node->count != group->targets[0]->node->count ||
        candidate->width != group->targets[0]->width)
        return true;
    struct group larger = *group;
    struct fusion alone;
    larger.targets[larger.count++] = candidate;
    if (!fuse(&planner->context, &candidate, 1, &alone, planner->err) ||
        !fuse(&planner->context, larger.targets, larger.count, &larger.fusion, planner->err))
        return false;
    const struct fusion *before = &group->fusion, *after = &larger.fusion;
    bool small = box_count(&after->domain, false) * box_count(&after->domain, true) <= SMALL_DOMAIN;
    *shared = after->cut_count <= before->cut_count + alone.cut_count &&
              (small || after->load_count < before->load_count + alone.load_count) &&
              !loads_own_target(&larger);
    if (*shared)
        *group = larger;
    return true;
}

static bool plan_stage(struct planner *planner, struct target *target)
{
    struct group group = {.targets = {target}, .count = 1};
    if (!fuse(&planner->context, group.targets, 1, &group.fusion, planner->err))
        return false;
    struct target *passed[PROGRAM_STORES_MAX];
    int passed_count = 0;
    while (planner->context.options->fuse && group.count + passed_count < PROGRAM_STORES_MAX &&
           (target = queue_pop(&planner->waiting))) {
        bool shared;
        if (!try_sharing(planner, &group, target, &shared))
            return false;
        if (!shared)
            passed[passed_count++] = target;
    }
    for (int i = 0; i < passed_count; i++)
        if (!queue_push(&planner->waiting, planner->arena, passed[i]->node->id, passed[i],
                        planner->err))
            return false;
    return add_stage(planner, &group);
}

/* The parts of a concatenation along the outermost axis go straight to their places. */
static bool add_root(struct planner *planner, const struct root *root)
{
    struct node *node = root->node;
    struct storage *storage =
        new_storage(planner, (struct storage){.node = node, .sink = root->sink});
    if (!storage)
        return false;
    if (node->kind != NODE_CONCAT || node->source || root->sink->ordered ||
        shape_count_between(node->shape, 0, node->axis) > 1)
        return node->count == 0 || add_target(planner, (struct target){node, .storage = storage});
    return add_parts(planner, storage);
}

bool plan_build(struct arena *arena, const struct plan_options *options, const struct root *roots,
                size_t count, struct stage **first, struct error *err)
{
    struct planner planner = {.arena = arena, .scratch.budget = arena->budget, .err = err};
    planner.context = (struct fusion_context){&planner.scratch, options, &planner, is_awaited};
    bool planned = true;
    for (size_t i = 0; i < count && planned; i++)
        planned = add_root(&planner, &roots[i]);
    for (struct target *target; planned && (target = queue_pop(&planner.waiting));) {
        planned = plan_stage(&planner, target);
        arena_release(&planner.scratch);
    }
    *first = planner.first;
    return planned;
}
