/* Storages: the given ones, temporaries, and concatenations that are put together as they are read.
 */
#include "plan/planner.h"

enum {
    ASSEMBLY_SHARE = 4,
    BAND_GAP_MAX = 3,         /* times its width: the gaps that are read along with a narrow band */
    WIDE_BAND_SIZE = 4 << 10, /* bytes that are worth a read of their own */
    JOINED_DEPTH_MAX = 8      /* each level of reading takes a buffer on the stack */
};

/* A node's temporary while a stage to write it has yet to be planned, and NULL afterwards. */
struct awaited {
    const struct node *node;
    struct storage *storage;
};

static bool awaited_matches(const void *item, const void *node)
{
    return ((const struct awaited *)item)->node == node;
}

static struct awaited *find_awaited(const struct planner *planner, const struct node *node)
{
    return table_find(&planner->temporaries, table_hash(node->id, NULL, 0), awaited_matches, node);
}

bool planner_awaits(const void *planner, const struct node *node)
{
    const struct awaited *awaited = find_awaited(planner, node);
    return awaited && awaited->storage;
}

/* A product that is also read from a temporary is computed once, there, and its other targets copy
 * it. So they must be planned first. */
bool planner_queue(struct planner *planner, struct target *target)
{
    bool may_copy = target->node->kind == NODE_PRODUCT && !target_is_own_temporary(target);
    return queue_push(&planner->waiting, planner->arena, 2 * target->node->id + may_copy, target,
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
    if (node->kind != NODE_CONCAT || node->count * (int64_t)dtype_size(node->dtype) >
                                         planner->context.options->device_size / ASSEMBLY_SHARE)
        return false;
    for (int depth = 0; depth < JOINED_DEPTH_MAX && padded_join(node); depth++)
        node = padded_join(node);
    for (size_t i = 0; i < node->input_count; i++)
        if (node->inputs[i]->kind != NODE_CONSTANT && !is_run_of_source(node->inputs[i]))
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

/* What a view only gives another shape, or else the node itself. */
static struct node *unshaped(struct node *node)
{
    bool reshapes = node->kind == NODE_VIEW && !node->source &&
                    node->count == node->inputs[0]->count && layout_is_run(node->view);
    return reshapes ? node->inputs[0] : node;
}

/* Constants, runs and bands of a source, and a padded concatenation are read where they lie; other
 * parts are computed first. */
static struct storage *joined_storage(struct planner *planner, struct node *node,
                                      const struct stage *stage, int depth)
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
            *storage = joined.padded = joined_storage(planner, part, stage, depth + 1);
        else if (part->kind == NODE_CONSTANT)
            *storage = new_storage(planner, (struct storage){STORAGE_CONSTANT, .node = part});
        else
            *storage = read_storage(planner, part, stage);
        if (!*storage)
            return NULL;
        (*storage)->is_part = true;
    }
    return new_storage(planner, joined);
}

struct storage *planner_read(struct planner *planner, struct node *node, const struct stage *stage)
{
    return node->kind == NODE_CONCAT && !node->source && !is_assembled(planner, node)
               ? joined_storage(planner, node, stage, 0)
               : read_storage(planner, node, stage);
}

bool planner_read_run(struct planner *planner, struct node *node, const struct stage *stage,
                      struct port *port)
{
    *port = (struct port){.dtype = node->dtype, .access.stride = {1}};
    node = unshaped(node);
    port->access.offset = find_run(&node);
    return (port->storage = planner_read(planner, node, stage)) != NULL;
}

void planner_take(struct planner *planner, const struct target *target)
{
    if (target->storage->kind == STORAGE_TEMPORARY)
        find_awaited(planner, target->storage->node)->storage = NULL;
}

struct stage *planner_add_stage(struct planner *planner, int load_count,
                                const struct target *target)
{
    struct stage *stage = arena_alloc(planner->arena, 1, sizeof *stage, planner->err);
    struct port *ports =
        arena_alloc(planner->arena, (size_t)load_count + 1, sizeof *ports, planner->err);
    if (!stage || !ports)
        return NULL;
    *stage = (struct stage){.domain = {.rank = 1, .extent = {target->node->count}},
                            .program = {.load_count = load_count, .store_count = 1},
                            .loads = ports,
                            .stores = &ports[load_count],
                            .next = planner->first};
    *stage->stores = (struct port){target->storage, target->node->dtype, {target->offset, {1}}};
    planner_take(planner, target);
    return planner->first = stage;
}

/* A core stores its own result, in whatever shape. The parts of a concatenation along the
 * outermost axis go straight to their places. */
bool planner_add_root(struct planner *planner, const struct root *root)
{
    struct node *node =
        node_kind_stands_alone(unshaped(root->node)->kind) ? unshaped(root->node) : root->node;
    struct storage *storage =
        new_storage(planner, (struct storage){.node = node, .sink = root->sink});
    if (!storage)
        return false;
    if (node->kind != NODE_CONCAT || node->source || root->sink->ordered ||
        shape_count_between(node->shape, 0, node->axis) > 1)
        return node->count == 0 || add_target(planner, (struct target){node, .storage = storage});
    return add_parts(planner, storage);
}
