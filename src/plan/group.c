/* Choosing which targets share a program, and making its section. */
#include "plan/group.h"

#include "plan/emit.h"
#include "plan/tiling.h"

/* Up to this many points, a stage's own overhead is a reason to share it. */
enum { SMALL_DOMAIN = 1 << 14 };

/* Planning a term costs about as much as computing this many points of it. */
enum { TERM_POINTS = 1 << 13 };

static bool fuse_group(struct planner *planner, struct group *group)
{
    return fuse(&planner->context, group->targets, group->count, &group->fusion, planner->err);
}

static bool loads_own_target(const struct group *group)
{
    for (const struct term *term = group->fusion.terms; term; term = term->next)
        for (int i = 0; i < group->count && term->kind == TERM_LOAD; i++)
            if (group->targets[i]->storage == term->node->usage->awaited &&
                (group->targets[i]->node != term->node || term_is_cut(term)))
                return true;
    return false;
}

/* A core writes its own temporary, and an ordered sink sets the pace of its stage. */
static bool keeps_apart(const struct target *target)
{
    return storage_is_ordered(target->storage) ||
           (target_is_own_temporary(target) && node_kind_is_core(target->node->kind) &&
            !target->node->source);
}

static bool is_small(const struct fusion *fusion)
{
    return box_count(&fusion->domain, false) * box_count(&fusion->domain, true) <= SMALL_DOMAIN;
}

static bool is_sound(const struct group *group)
{
    const struct fusion *fusion = &group->fusion;
    return !fusion->is_early && (fusion->wide_count == 0 || fusion->reduce_count > 0) &&
           !loads_own_target(group);
}

/* Adds the candidate if that costs no further temporary, and saves a load or is small. */
static bool try_sharing(struct planner *planner, struct group *group, struct target *candidate,
                        bool *shared)
{
    *shared = false;
    if (group->count == PROGRAM_STORES_MAX || keeps_apart(candidate))
        return true;
    group->targets[group->count] = candidate;
    if (!fusion_takes(group->targets, group->count + 1))
        return true;
    struct group larger = *group;
    struct fusion alone;
    larger.count++;
    if (!fuse(&planner->context, &candidate, 1, &alone, planner->err) ||
        !fuse_group(planner, &larger))
        return false;
    const struct fusion *before = &group->fusion, *after = &larger.fusion;
    *shared = after->cut_count <= before->cut_count + alone.cut_count &&
              ((is_small(after) && after->core_count <= 1) ||
               after->load_count < before->load_count + alone.load_count) &&
              is_sound(&larger);
    if (*shared)
        *group = larger;
    return true;
}

/* A short cut for small stages, whose planning costs more than their work: one walk for all the
 * candidates in place of two for each. */
static bool try_sharing_all(struct planner *planner, struct group *group, const struct group *all)
{
    if (all->count <= 2 || !is_small(&group->fusion) || group->fusion.cut_count > 0 ||
        group->fusion.core_count > 0 || !fusion_takes(all->targets, all->count))
        return true;
    for (int i = 1; i < all->count; i++)
        if (keeps_apart(all->targets[i]))
            return true;
    struct group larger = *all;
    if (!fuse_group(planner, &larger))
        return false;
    const struct fusion *fusion = &larger.fusion;
    if (fusion->cut_count == 0 && fusion->core_count == 0 && is_small(fusion) && is_sound(&larger))
        *group = larger;
    return true;
}

/* What is cut only for the sake of later plans can be stored on the way instead. */
static bool try_keeping(struct planner *planner, struct group *group)
{
    for (const struct term *term = group->fusion.terms; term;) {
        bool shared = false;
        if (term->is_chosen && term->is_alone && !term->is_shared && !term->node->usage->awaited) {
            struct target *kept = planner_keep(planner, term->node);
            if (!kept || !try_sharing(planner, group, kept, &shared) ||
                (!shared && !planner_queue(planner, kept)))
                return false;
        }
        term = shared ? group->fusion.terms : term->next;
    }
    return true;
}

bool group_gather(struct planner *planner, struct target *first, struct group *group)
{
    *group = (struct group){.targets = {first}, .count = 1};
    struct group all = *group;
    if (!fuse_group(planner, group))
        return false;
    if (!planner->context.options->fuse || planner->context.options->is_apart || keeps_apart(first))
        return true;
    for (struct target *target;
         all.count < PROGRAM_STORES_MAX && (target = queue_pop(&planner->waiting));)
        all.targets[all.count++] = target;
    if (!try_sharing_all(planner, group, &all))
        return false;
    for (int i = group->count; i < all.count; i++) {
        bool shared;
        if (!try_sharing(planner, group, all.targets[i], &shared) ||
            (!shared && !planner_queue(planner, all.targets[i])))
            return false;
    }
    return try_keeping(planner, group);
}

static struct port store_port(const struct target *target, const struct fusion *fusion,
                              bool is_wide)
{
    struct port port = {target->storage, target->node->dtype,
                        .access = fusion->target_accesses[is_wide]};
    port.access.offset = target->offset;
    for (int axis = 0; target->width > 0 && axis < fusion->domain.rank; axis++)
        if (port.access.stride[axis] >= target->width)
            port.access.stride[axis] = port.access.stride[axis] / target->width * target->pitch;
    return port;
}

static bool has_port(const struct term *term)
{
    return term->kind == TERM_LOAD || term->kind == TERM_IOTA;
}

struct section *group_section(struct planner *planner, struct group *group)
{
    struct fusion *fusion = &group->fusion;
    struct section *section = arena_alloc(planner->arena, 1, sizeof *section, planner->err);
    struct port *port =
        section ? arena_alloc(planner->arena, (size_t)fusion->load_count + (size_t)group->count,
                              sizeof *port, planner->err)
                : NULL;
    if (!port)
        return NULL;
    section->domain = fusion->domain;
    section->loads = port;
    for (const struct term *term = fusion->terms; term; term = term->next)
        if (has_port(term))
            *port++ = (struct port){.dtype = term->node->dtype, .access = *term->access};
    section->stores = port;
    for (int i = 0; i < group->count; i++) {
        port[i] = store_port(group->targets[i], fusion, fusion->is_wide[i]);
        section->may_raise |= group->targets[i]->node->may_raise;
    }
    return emit_program(planner->arena, fusion, group->count, &section->program, planner->err)
               ? section
               : NULL;
}

bool group_commit(struct planner *planner, const struct group *group, struct section *section)
{
    for (int i = 0; i < group->count; i++)
        planner_take(group->targets[i]);
    struct port *port = section->loads;
    for (const struct term *term = group->fusion.terms; term; term = term->next) {
        if (term->kind == TERM_MAP || term->kind == TERM_REDUCE) {
            usage_take_inputs(term->node);
            term->node->usage->times += term->is_covered;
            if (!term->is_covered)
                term->node->share_planned +=
                    (float)(term->points + TERM_POINTS) / (float)term->node->count;
        }
        if (term->kind == TERM_LOAD && !port->storage &&
            !(port->storage = planner_read(planner, term->node, term->is_live)))
            return false;
        port += has_port(term);
    }
    tiling_choose(section, planner->context.options);
    return true;
}

int group_load_of(const struct group *group, const struct term *term)
{
    int number = 0;
    for (const struct term *before = group->fusion.terms; before != term; before = before->next)
        number += has_port(before);
    return number;
}
