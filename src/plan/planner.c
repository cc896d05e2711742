/* Storages: the given ones, temporaries, and concatenations that are put together as they are read.
 */
#include "plan/planner.h"

enum {
    ASSEMBLY_SHARE = 4,
    BAND_GAP_MAX = 3,         /* times its width: the gaps that are read along with a narrow band */
    WIDE_BAND_SIZE = 4 << 10, /* bytes that are worth a read of their own */
    CONDENSED_SIZE = 64 << 10, /* bytes of a reduction or a core that are kept in any case */
    JOINED_DEPTH_MAX = 8       /* each level of reading takes a buffer on the stack */
};

/* A node that is also read from a temporary is computed once, there, and its other targets copy it.
 * So they must be planned first. */
bool planner_queue(struct planner *planner, struct target *target)
{
    return queue_push(&planner->waiting, planner->arena,
                      2 * target->node->id + !target_is_own_temporary(target), target,
                      planner->err);
}

static bool add_target(struct planner *planner, struct target model)
{
    struct target *target = arena_copy(planner->arena, &model, sizeof model, planner->err);
    return target && planner_queue(planner, target);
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
    bool are_uses = !node->usage->is_taken;
    node->usage->is_taken = true;
    for (size_t i = 0; i < node->input_count; i++) {
        int64_t width = node->inputs[i]->count / rows;
        if (!add_target(planner,
                        (struct target){node->inputs[i], storage, offset, rows > 1 ? width : 0,
                                        node->count / rows, are_uses}))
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

/* The concatenation that this one only pads with constants, or NULL. */
static struct node *padded_join(const struct node *node)
{
    struct node *padded = NULL;
    for (size_t i = 0; i < node->input_count; i++) {
        if (node->inputs[i]->kind == NODE_CONSTANT)
            continue;
        if (padded || node->inputs[i]->kind != NODE_CONCAT || node->inputs[i]->source)
            return NULL;
        padded = node->inputs[i];
    }
    return padded;
}

/* A concatenation of computed parts is put together on a device, if that has ample room. */
static bool is_assembled(const struct planner *planner, const struct node *node)
{
    if (node->kind != NODE_CONCAT ||
        node_size(node) > planner->context.options->device_size / ASSEMBLY_SHARE)
        return false;
    for (int depth = 0; depth < JOINED_DEPTH_MAX && padded_join(node); depth++)
        node = padded_join(node);
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i]->kind != NODE_CONSTANT && !is_run_of_source(node->inputs[i]))
            return true;
    return false;
}

static struct storage *await_temporary(struct planner *planner, struct node *node)
{
    return node->usage->awaited =
               new_storage(planner, (struct storage){STORAGE_TEMPORARY, node,
                                                     .number = ++planner->temporary_count});
}

static struct storage *temporary_for(struct planner *planner, struct node *node, bool in_parts)
{
    if (node->usage->awaited)
        return node->usage->awaited;
    struct storage *storage = await_temporary(planner, node);
    bool added =
        storage && (in_parts ? add_parts(planner, storage)
                             : add_target(planner, (struct target){node, .storage = storage}));
    return added ? storage : NULL;
}

static void give_owner(struct storage *storage)
{
    struct node *node = storage->node;
    if (!storage->owner)
        storage->owner = node->original ? node->original : node;
}

struct target *planner_keep(struct planner *planner, struct node *node)
{
    struct target target = {node, .storage = await_temporary(planner, node)};
    if (!target.storage)
        return NULL;
    give_owner(target.storage);
    return arena_copy(planner->arena, &target, sizeof target, planner->err);
}

/* A function may well use what nothing holds a second time. So what is small beside its work is
 * kept too, and what has been computed before. */
static bool is_worth_keeping(const struct planner *planner, const struct node *node, bool is_live)
{
    bool condenses = node->row.length > 0 || node_kind_is_core(node->kind);
    return !planner->context.is_last &&
           (is_live || node->usage->is_live || node->times_computed > 0 ||
            (condenses && node_size(node) <= CONDENSED_SIZE));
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

/* The storage of a source, or else the node's temporary, as read by the stage. */
static struct storage *read_storage(struct planner *planner, struct node *node, bool is_live)
{
    struct storage *storage = node->source
                                  ? given_storage(planner, node)
                                  : temporary_for(planner, node, is_assembled(planner, node));
    if (storage && storage->reader_count++ == 0)
        storage->last_reader = planner->first;
    if (storage && !node->source && is_worth_keeping(planner, node, is_live))
        give_owner(storage);
    return storage;
}

/* Looks through a view that is a run of a source, and gives the run's offset. */
static int64_t find_run(struct node **node)
{
    if ((*node)->source || !is_run_of_source(*node))
        return 0;
    int64_t offset = (*node)->view->access.offset;
    *node = (*node)->inputs[0];
    return offset;
}

/* Looks through a view that is a band of a source's columns, with that many rows. A pipe would
 * have to be copied whole for that. */
static void find_band(struct node **node, int64_t rows, struct storage_part *part)
{
    const struct source *source = (*node)->kind == NODE_VIEW ? (*node)->inputs[0]->source : NULL;
    if ((*node)->source || !source || source->sequential)
        return;
    struct layout band = layout_merged((*node)->view);
    int64_t width = (*node)->count / rows, gap = band.access.stride[0] - width;
    if (band.shape.rank != (width > 1 ? 2 : 1) || band.shape.extent[0] != rows ||
        (width > 1 && band.access.stride[1] != 1) || gap < 0 ||
        (gap / BAND_GAP_MAX > width &&
         width < WIDE_BAND_SIZE / (int64_t)dtype_size((*node)->dtype)))
        return;
    *part = (struct storage_part){.offset = band.access.offset, .gap = gap};
    *node = (*node)->inputs[0];
}

/* Constants, runs and bands of a source, and a padded concatenation are read where they lie; other
 * parts are computed first. */
static struct storage *joined_storage(struct planner *planner, struct node *node, bool is_live,
                                      int depth)
{
    struct storage joined = {.kind = STORAGE_JOINED, .node = node};
    struct node *padded = depth < JOINED_DEPTH_MAX ? padded_join(node) : NULL;
    if (!(joined.parts =
              arena_alloc(planner->arena, node->input_count, sizeof *joined.parts, planner->err)))
        return NULL;
    for (size_t i = 0; i < node->input_count; i++) {
        struct node *part = node->inputs[i];
        struct storage **storage = &joined.parts[i].storage;
        joined.parts[i].offset = find_run(&part);
        find_band(&part, shape_count_between(node->shape, 0, node->axis), &joined.parts[i]);
        if (padded && part == padded)
            *storage = joined.padded = joined_storage(planner, part, is_live, depth + 1);
        else if (part->kind == NODE_CONSTANT)
            *storage = new_storage(planner, (struct storage){STORAGE_CONSTANT, .node = part});
        else
            *storage = read_storage(planner, part, is_live);
        if (!*storage)
            return NULL;
        (*storage)->is_part = true;
    }
    usage_take_inputs(node);
    return new_storage(planner, joined);
}

struct storage *planner_read(struct planner *planner, struct node *node, bool is_live)
{
    bool is_joined = node->kind == NODE_CONCAT && !node->source && !node->usage->awaited &&
                     !is_assembled(planner, node);
    return is_joined ? joined_storage(planner, node, is_live || node->usage->is_live, 0)
                     : read_storage(planner, node, is_live);
}

struct storage *planner_local(struct planner *planner, struct node *node)
{
    return new_storage(planner,
                       (struct storage){STORAGE_LOCAL, node,
                                        .on_device = planner->context.options->device_size > 0});
}

void planner_take(const struct target *target)
{
    if (target->is_use)
        usage_take_one(target->node);
    if (target->storage->node->usage->awaited == target->storage)
        target->storage->node->usage->awaited = NULL;
}

bool planner_add_stage(struct planner *planner)
{
    struct stage stage = {.next = planner->first};
    return (planner->first = arena_copy(planner->arena, &stage, sizeof stage, planner->err)) !=
           NULL;
}

/* The parts of a concatenation along the outermost axis go straight to their places. */
bool planner_add_root(struct planner *planner, const struct root *root)
{
    struct node *node = root->node;
    bool in_parts = node->kind == NODE_CONCAT && !node->source &&
                    shape_count_between(node->shape, 0, node->axis) == 1;
    if (node->count == 0)
        return true;
    struct storage *storage =
        root->sink ? new_storage(planner, (struct storage){.node = node, .sink = root->sink})
                   : temporary_for(planner, node, in_parts);
    if (!storage)
        return false;
    if (root->sink)
        return in_parts && !root->sink->ordered
                   ? add_parts(planner, storage)
                   : add_target(planner, (struct target){node, storage, .is_use = true});
    storage->owner = root->owner;
    storage->needs_memory |= root->needs_memory;
    return true;
}
