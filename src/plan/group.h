/* A group: the targets that one program computes. Functions that give a pointer give NULL with the
 * error set. */
#ifndef TENSQ_PLAN_GROUP_H
#define TENSQ_PLAN_GROUP_H

#include "plan/planner.h"

struct group {
    struct target *targets[PROGRAM_STORES_MAX];
    int count;
    struct fusion fusion;
};

/* The group of a target that has just left the queue, with those that are best computed with it. */
bool group_gather(struct planner *planner, struct target *first, struct group *group);

/* Its program and its ports, but for the storages of its loads. Nothing is decided by this. */
struct section *group_section(struct planner *planner, struct group *group);

/* Has the stage take the group, connects the section's loads that have no storage yet, and chooses
 * its boxes. */
bool group_commit(struct planner *planner, const struct group *group, struct section *section);

/* The number of a term's load in the section. */
int group_load_of(const struct group *group, const struct term *term);

#endif
