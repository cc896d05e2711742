/* The core is described first, because its tasks decide what can run within them. */
#include "plan/core_stage.h"

#include "plan/cuts.h"
#include "plan/link.h"
#include "plan/product.h"

/* A core's section, and the operands of its loads that have elements. */
struct described {
    struct node *node;
    struct section *section;
    struct core_operand operands[SECTION_STORE];
};

/* What a view only gives another shape, or else the node itself. */
static struct node *unshaped(struct node *node)
{
    bool reshapes = node->kind == NODE_VIEW && !node->source &&
                    node->count == node->inputs[0]->count && layout_is_run(node->view);
    return reshapes ? node->inputs[0] : node;
}

static bool describe_batches(struct planner *planner, struct described *core)
{
    const struct node *node = core->node, *last = node->inputs[node->input_count - 1];
    const struct core_descriptor *descriptor = core_descriptor_of(node->core->kind);
    struct section *section = core->section;
    if (descriptor->has_lists || descriptor->has_bins) {
        if (!node_is_in_memory(last))
            return error_set(planner->err, "internal fault in the plan: offsets have been freed");
        section->offsets = last->source->memory;
    }
    section->domain = (struct box){.rank = 1, .extent = {node->count}};
    section->core = node->core;
    section->unit_count = graph_core_units(node->core, node->inputs);
    section->counts[BATCH_RESULT] = node->count;
    section->stores->access.stride[0] = 1;
    for (size_t i = 0; i < core_array_inputs(descriptor); i++) {
        section->loads[i] = (struct port){.dtype = node->inputs[i]->dtype, .access.stride = {1}};
        if ((section->counts[i] = node->inputs[i]->count) > 0)
            core->operands[i] = (struct core_operand){node->inputs[i], unshaped(node->inputs[i])};
    }
    return cuts_make(planner->arena, section, planner->context.options->buffer_size, planner->err);
}

static bool describe(struct planner *planner, struct node *node, struct described *core)
{
    struct section *section = arena_alloc(planner->arena, 1, sizeof *section, planner->err);
    struct port *ports =
        section ? arena_alloc(planner->arena, SECTION_STORE + 1, sizeof *ports, planner->err)
                : NULL;
    if (!ports)
        return false;
    *core = (struct described){node, .section = section};
    section->program = (struct program){.load_count = SECTION_STORE, .store_count = 1};
    section->loads = ports;
    section->stores = &ports[SECTION_STORE];
    section->stores->dtype = node->dtype;
    return node->kind == NODE_PRODUCT ? product_describe(planner, node, section, core->operands)
                                      : describe_batches(planner, core);
}

/* The one term of a group that only copies a run of some node's elements, or NULL. */
static const struct term *copied_run(const struct group *group)
{
    const struct fusion *fusion = &group->fusion;
    const struct term *term = fusion->results[0];
    size_t size = (size_t)fusion->domain.rank * sizeof *term->access->stride;
    return group->count == 1 && term->kind == TERM_LOAD &&
                   memcmp(term->access->stride, fusion->target_accesses[false].stride, size) == 0
               ? term
               : NULL;
}

/* An operand is read where it lies if it can be, or else computed by a load program, or else by an
 * earlier stage. */
static bool connect_load(struct planner *planner, const struct described *core, int index)
{
    struct node *operand = core->operands[index].read;
    struct port *port = &core->section->loads[index];
    if (operand->source)
        return (port->storage = planner_read(planner, operand, false)) != NULL;
    struct target target = {operand, .storage = planner_local(planner, operand)};
    struct group group = {.targets = {&target}, .count = 1};
    if (!target.storage || !fuse(&planner->context, group.targets, 1, &group.fusion, planner->err))
        return false;
    const struct term *run = copied_run(&group);
    if (run) {
        port->access.offset += run->access->offset;
        return (port->storage = planner_read(planner, run->node, run->is_live)) != NULL;
    }
    if (planner->context.options->fuse && group.fusion.row_length == 0) {
        struct section *program = group_section(planner, &group);
        if (!program || !link_sections(planner, &group, program, program->program.load_count,
                                       core->section, index))
            return false;
        if (program->link)
            return group_commit(planner, &group, planner->first->sections[index] = program);
    }
    return (port->storage = planner_read(planner, operand, false)) != NULL;
}

/* A product looks through casts, which then need no stage. The second operand's use is taken only
 * after the first is planned, so that what both need can be told. */
static bool connect_loads(struct planner *planner, const struct described *core)
{
    struct usage *usage = core->node->usage;
    planner->first->sections[SECTION_MAIN] = core->section;
    for (int i = 0; i < SECTION_STORE; i++) {
        if (!core->operands[i].read)
            continue;
        struct node *node = core->operands[i].input, *read = core->operands[i].read;
        if (!usage->is_taken)
            usage_take_one(node);
        while ((node = usage_base(node)) != usage_base(read)) {
            usage_take_inputs(node);
            node = node->inputs[0];
        }
        if (!connect_load(planner, core, i))
            return false;
    }
    usage->is_taken = true;
    usage->times++;
    return true;
}

static bool store_directly(struct planner *planner, const struct target *target, struct node *node)
{
    struct described core;
    if (!describe(planner, node, &core))
        return false;
    core.section->stores->storage = target->storage;
    core.section->stores->access.offset = target->offset;
    planner_take(target);
    return connect_loads(planner, &core);
}

static bool try_store_program(struct planner *planner, struct group *group, const struct term *term)
{
    struct described core;
    struct section *program = NULL;
    if (!describe(planner, term->node, &core) ||
        !(core.section->stores->storage = planner_local(planner, term->node)) ||
        !(program = group_section(planner, group)) ||
        !link_sections(planner, group, program, group_load_of(group, term), core.section,
                       SECTION_STORE))
        return false;
    if (!program->link)
        return true;
    planner->first->sections[SECTION_STORE] = program;
    return group_commit(planner, group, program) && connect_loads(planner, &core);
}

static bool is_needed_only_here(const struct planner *planner, const struct term *term)
{
    return term_is_own_core(term) && term->is_alone && term->is_covered && !term->is_shared &&
           !term->is_live && (planner->context.is_last || term->node->times_computed == 0);
}

bool core_stage_try(struct planner *planner, struct group *group)
{
    const struct target *target = group->targets[0];
    const struct term *run = copied_run(group);
    if (run && node_kind_is_core(run->node->kind) && !run->node->source &&
        (run->node->usage->awaited == target->storage ||
         (is_needed_only_here(planner, run) && target->width == 0 &&
          !storage_is_ordered(target->storage))))
        return store_directly(planner, target, run->node);
    for (const struct term *term = group->fusion.terms; term; term = term->next)
        if (planner->context.options->fuse && !planner->first->sections[SECTION_MAIN] &&
            is_needed_only_here(planner, term) && !try_store_program(planner, group, term))
            return false;
    return true;
}
