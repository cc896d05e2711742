/* Tiling: choosing the box of a section's tasks. */
#ifndef TENSQ_PLAN_TILING_H
#define TENSQ_PLAN_TILING_H

#include "plan/plan.h"

/* Fills in the section's workload. The reduced points of a task are consecutive in C order, and are
 * all of them unless the program can split; the elements for an ordered sink are consecutive.
 * Storages on a device need no buffers, so choose again once it is known which those are. A
 * core keeps the tasks that it was planned with. The reduced axes may change places if no
 * result depends on their order. */
void tiling_choose(struct section *section, const struct plan_options *options);

/* Whether the tasks, taken in order, read a load strictly from front to back. */
bool tiling_reads_in_order(const struct section *section, const struct port *load);

#endif
