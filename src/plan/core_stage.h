/* Planning a stage around a core. */
#ifndef TENSQ_PLAN_CORE_STAGE_H
#define TENSQ_PLAN_CORE_STAGE_H

#include "plan/group.h"

/* If the group loads a core that can run in its stage, makes that the main section, and the group
 * its store program. Otherwise the stage stays empty. */
bool core_stage_try(struct planner *planner, struct group *group);

#endif
