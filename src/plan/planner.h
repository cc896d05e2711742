/* The planner's state, and the storages that link its stages. */
#ifndef TENSQ_PLAN_PLANNER_H
#define TENSQ_PLAN_PLANNER_H

#include "plan/fusion.h"
#include "plan/queue.h"
#include "plan/usage.h"

struct planner {
    struct arena *arena;
    struct arena scratch; /* for the terms of one stage */
    struct fusion_context context;
    struct queue waiting;
    struct table storages; /* of the given sources */
    int temporary_count;
    struct stage *first; /* the one that is being planned */
    struct error *err;
};

/* Has the target wait for a stage. */
bool planner_queue(struct planner *planner, struct target *target);

/* Has the root's elements stored by stages that are yet to be planned. */
bool planner_add_root(struct planner *planner, const struct root *root);

/* Puts an empty stage before the others. */
bool planner_add_stage(struct planner *planner);

/* Functions that give a pointer give NULL with the error set. */
struct storage *planner_local(struct planner *planner, struct node *node);

/* The target for a node's temporary, which it has none of yet, and which outlives the plan. The
 * caller queues it, or has a stage take it. */
struct target *planner_keep(struct planner *planner, struct node *node);

/* Where the stage reads a node: in its source, in its parts, or in a temporary, for which targets
 * are then waiting. `is_live` is as in struct term. */
struct storage *planner_read(struct planner *planner, struct node *node, bool is_live);

/* Notes that the stage has taken the target, so that earlier ones cannot read its temporary. */
void planner_take(const struct target *target);

#endif
