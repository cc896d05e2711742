/* Both ports must count the elements of one node, each exactly once. The program's axes are split
 * until none straddles two of the core's. */
#include "plan/link.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "plan/tiling.h"
#include "plan/window.h"

enum {
    BATCH_BUFFERS = 8, /* in a local buffer, at most: all threads should share a longer list */

    /* The shortest runs that are worth moving, as fractions of a buffer. */
    WRITTEN_FRACTION = 16,
    READ_FRACTION = 128,
    MEMORY_FRACTION = 4096,

    MEMORY_SHARE = 4, /* of what is left: a larger temporary may be a file */
    GAPS_MAX = 4      /* times the elements that are wanted */
};

/* The core's side of a link. */
struct parent {
    struct box whole, largest;
    struct box grain; /* the tasks begin and end at multiples of these */
    const struct access *access;
    bool is_in_order;
};

static struct parent parent_of(const struct section *core, int port)
{
    const struct port *own = &core->loads[port];
    if (!core->core)
        return (struct parent){core->domain, core->workload.largest, core->workload.largest,
                               &own->access, tiling_reads_in_order(core, own)};
    return (struct parent){{1, .extent = {core->counts[port]}},
                           {1, .extent = {core->cuts.largest.counts[port]}},
                           {1, .extent = {core->cuts.grain}},
                           &own->access,
                           core->cuts.are_in_order};
}

/* Whether the axes along which the access moves count the elements as digits do. */
static bool counts_all(const struct box *box, const struct access *access, int64_t count)
{
    int axes[RANK_MAX], moving = access_order(access, box->rank, axes);
    int64_t next = 1;
    for (int i = 0; i < moving; next *= box->extent[axes[i++]])
        if (box->extent[axes[i]] > 1 && access->stride[axes[i]] != next)
            return false;
    return access->offset == 0 && next == count;
}

/* Whether no two tasks have an element in common. */
static bool visits_once(const struct parent *parent, bool is_store)
{
    for (int axis = 0; axis < parent->whole.rank && !is_store; axis++)
        if (parent->access->stride[axis] == 0 &&
            parent->largest.extent[axis] < parent->whole.extent[axis])
            return false;
    return true;
}

static int port_count(const struct section *section)
{
    return section->program.load_count + section->program.store_count;
}

/* Makes sure that some axis has this stride in the link's port. */
static bool split_at(struct section *program, const struct access *access, int64_t stride)
{
    struct box *domain = &program->domain;
    for (int axis = 0; axis < domain->rank; axis++) {
        int64_t own = access->stride[axis], extent = domain->extent[axis];
        if (own >= stride || own * extent <= stride)
            continue;
        int64_t length = stride / own;
        if (stride % own != 0 || extent % length != 0 || domain->rank == BOX_RANK_MAX)
            return false;
        for (int i = 0; i < port_count(program); i++) {
            int64_t *strides = program->loads[i].access.stride + axis;
            memmove(strides + 1, strides, (size_t)(domain->rank - axis) * sizeof *strides);
            *strides *= length;
        }
        box_split(domain, axis, length);
        break;
    }
    return true;
}

static bool align(struct section *program, const struct parent *parent, struct link *link)
{
    const struct access *access = &program->loads[link->port].access;
    int parents[RANK_MAX], axes[RANK_MAX];
    int parent_count = access_order(parent->access, parent->whole.rank, parents);
    for (int i = 0; i < parent_count; i++)
        if (parent->whole.extent[parents[i]] > 1 &&
            !split_at(program, access, parent->access->stride[parents[i]]))
            return false;
    link->task = program->domain;
    link->is_in_order = parent->is_in_order;
    for (int i = access_order(access, program->domain.rank, axes); i-- > 0;) {
        int axis = axes[i];
        if (program->domain.extent[axis] == 1)
            continue;
        while (parent->whole.extent[parents[parent_count - 1]] == 1 ||
               parent->access->stride[parents[parent_count - 1]] > access->stride[axis])
            parent_count--;
        int above = parents[parent_count - 1];
        int64_t unit = access->stride[axis] / parent->access->stride[above];
        link->is_in_order &= link->axis_count == 0 || link->axes[link->axis_count - 1].axis < axis;
        link->axes[link->axis_count++] = (struct link_axis){axis, above, unit};
        link->task.extent[axis] =
            size_clamp(parent->largest.extent[above] / unit, 1, program->domain.extent[axis]);
    }
    return true;
}

/* Each task must have whole rows, unless there is just one row, which the tasks take in order. */
static bool suits_reductions(const struct section *program, const struct parent *parent,
                             struct link *link)
{
    const struct box *domain = &program->domain;
    for (int i = 0; i < link->axis_count; i++) {
        struct link_axis each = link->axes[i];
        link->folds |= (domain->reduced >> each.axis & 1) &&
                       parent->grain.extent[each.parent] % (each.unit * domain->extent[each.axis]);
    }
    return !link->folds || (link->is_in_order && box_count(domain, false) == 1 &&
                            program_can_split(&program->program));
}

/* What a task has for an ordered sink waits for its turn in one piece. */
static bool suits_order(const struct planner *planner, const struct section *program,
                        const struct parent *parent, const struct link *link)
{
    uint32_t reduced = program->domain.reduced, inner = reduced ? reduced & -reduced : 0;
    return !storage_is_ordered(program->stores->storage) ||
           (link->is_in_order &&
            (!reduced || reduced + inner == UINT64_C(1) << program->domain.rank) &&
            box_count(&parent->largest, false) <= planner->context.options->buffer_size);
}

static bool is_in_memory(const struct planner *planner, const struct node *node)
{
    const struct plan_options *options = planner->context.options;
    if (node->source || node->kind == NODE_CONCAT)
        return node_is_in_memory(node);
    return (size_t)node_size(node) <= budget_left(planner->arena->budget) / MEMORY_SHARE &&
           (!options->spills || node_size(node) <= options->cache_size);
}

/* The core's tasks know nothing of the program's ports, and may cut across them. */
static bool has_long_runs(const struct planner *planner, const struct port *port,
                          const struct box *task, int fraction)
{
    struct window exact, spanned;
    window_init(&exact, port, task, false);
    window_init(&spanned, port, task, fraction != WRITTEN_FRACTION);
    const struct window *window = spanned.size / GAPS_MAX <= exact.size ? &spanned : &exact;
    return window->run == window->size || window->run * (int64_t)dtype_size(port->dtype) >=
                                              planner->context.options->buffer_size / fraction;
}

static bool suits_ports(const struct planner *planner, const struct group *group,
                        const struct section *program, const struct link *link)
{
    for (const struct term *term = group->fusion.terms; term; term = term->next) {
        int number = term->kind == TERM_LOAD ? group_load_of(group, term) : link->port;
        if (number != link->port && !link->expands &&
            !has_long_runs(planner, &program->loads[number], &link->task,
                           is_in_memory(planner, term->node) ? MEMORY_FRACTION : READ_FRACTION))
            return false;
    }
    for (int i = 0; i < group->count; i++) {
        const struct port *store = &program->stores[i];
        const struct storage *storage = store->storage;
        bool in_memory = storage->sink
                             ? storage->sink->memory != NULL
                             : storage->needs_memory || is_in_memory(planner, storage->node);
        if (!port_is_local(store) && !has_long_runs(planner, store, &link->task,
                                                    in_memory ? MEMORY_FRACTION : WRITTEN_FRACTION))
            return false;
    }
    return true;
}

static bool has_short_batches(const struct planner *planner, const struct section *core, int port)
{
    return core_descriptor_of(core->core->kind)->shares[port] != SHARE_WHOLE &&
           core->cuts.largest.counts[port] * (int64_t)dtype_size(core->loads[port].dtype) <=
               BATCH_BUFFERS * planner->context.options->buffer_size;
}

/* Whether the program is one load of windows that overlap, and at most a cast. Making those again
 * for each task that wants them costs less than storing them, however short their runs are. */
static bool only_expands(const struct section *program)
{
    const struct box *domain = &program->domain;
    const struct port *load = program->loads;
    if (program->program.load_count != 1 || program->program.instruction_count > 1 ||
        program->may_raise)
        return false;
    int axes[RANK_MAX], moving = access_order(&load->access, domain->rank, axes);
    int64_t span = 1;
    for (int i = 0; i < moving; i++) {
        int64_t stride = llabs(load->access.stride[axes[i]]);
        if (domain->extent[axes[i]] > 1 && stride < span)
            return true;
        span += (domain->extent[axes[i]] - 1) * stride;
    }
    return false;
}

bool link_sections(struct planner *planner, const struct group *group, struct section *program,
                   int port, struct section *core, int core_port)
{
    bool is_store = core_port == SECTION_STORE;
    struct port *own = &program->loads[port];
    struct parent parent = parent_of(core, core_port);
    struct link link = {.port = port};
    int64_t count = box_count(&program->domain, false) * box_count(&program->domain, true);
    link.expands = !is_store && only_expands(program);
    if (link.expands && !visits_once(&parent, is_store))
        parent.is_in_order = false;
    if ((core->core && !has_short_batches(planner, core, core_port)) ||
        !counts_all(&program->domain, &own->access, count) ||
        !counts_all(&parent.whole, parent.access, count) ||
        !(link.expands || visits_once(&parent, is_store)) || !align(program, &parent, &link) ||
        !suits_reductions(program, &parent, &link) ||
        !suits_order(planner, program, &parent, &link) ||
        !suits_ports(planner, group, program, &link))
        return true;
    if (is_store)
        own->storage = core->stores->storage;
    else
        core->loads[core_port].storage = own->storage;
    return (program->link = arena_copy(planner->arena, &link, sizeof link, planner->err)) != NULL;
}
