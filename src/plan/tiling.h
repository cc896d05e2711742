/* Tiling: choosing the box of a stage's tasks. */
#ifndef TENSQ_PLAN_TILING_H
#define TENSQ_PLAN_TILING_H

#include "plan/plan.h"

/* Fills in the stage's workload. The reduced points of a task are consecutive in C order, and are
 * all of them unless the program can split; the elements for an ordered sink are consecutive.
 * Storages on a device need no buffers, so choose again once it is known which those are. A
 * product keeps the workload that it was planned with. The reduced axes may change places if no
 * result depends on their order. */
void tiling_choose(struct stage *stage, const struct plan_options *options);

/* Whether the tasks, taken in order, read a load strictly from front to back. */
bool tiling_reads_in_order(const struct stage *stage, const struct port *load);

#endif
