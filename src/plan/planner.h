/* The planner's state, and the storages that link its stages. */
#ifndef TENSQ_PLAN_PLANNER_H
#define TENSQ_PLAN_PLANNER_H

#include "plan/fusion.h"
#include "plan/queue.h"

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

static inline bool target_is_own_temporary(const struct target *target)
{
    return target->storage->kind == STORAGE_TEMPORARY && target->storage->node == target->node;
}

/* Has the target wait for a stage. */
bool planner_queue(struct planner *planner, struct target *target);

/* Has the root's elements stored by stages that are yet to be planned. */
bool planner_add_root(struct planner *planner, const struct root *root);

/* Where a stage reads a node: in its source, in its parts, or in a temporary, for which targets are
 * then waiting. NULL with the error set. */
struct storage *planner_read(struct planner *planner, struct node *node, const struct stage *stage);

/* The same, where a run of a source is read where it lies. */
bool planner_read_run(struct planner *planner, struct node *node, const struct stage *stage,
                      struct port *port);

/* Notes that a stage has taken the target, so that earlier ones cannot read its temporary. */
void planner_take(struct planner *planner, const struct target *target);

/* Adds a stage without a program, over the elements of the target, which it takes and stores. Its
 * loads are yet to be set, and its store follows them. NULL with the error set. */
struct stage *planner_add_stage(struct planner *planner, int load_count,
                                const struct target *target);

/* Whether a stage to write the node's temporary has yet to be planned. */
bool planner_awaits(const void *planner, const struct node *node);

#endif
