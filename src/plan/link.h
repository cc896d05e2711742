/* Laying a load or store program over the tasks of its core. */
#ifndef TENSQ_PLAN_LINK_H
#define TENSQ_PLAN_LINK_H

#include "plan/group.h"

/* Gives the program's section a link between its port and the core's, and both ports their local
 * storage, if the program can run within the core's tasks and is as well off there. It splits the
 * program's axes for that, even where it then leaves the link NULL. Ports are numbered among the
 * loads and then the stores. */
bool link_sections(struct planner *planner, const struct group *group, struct section *program,
                   int port, struct section *core, int core_port);

#endif
