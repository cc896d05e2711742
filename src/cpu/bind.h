/* Connecting a lane's cells to the operands of a task. */
#ifndef TENSQ_CPU_BIND_H
#define TENSQ_CPU_BIND_H

#include "cpu/lane.h"

/* Makes the task the lane's current one, with its loads packed. */
void bind_cells(struct cpu_lane *lane, const struct task *task);

/* Moves the stores that were not computed in place. */
void bind_deliver(const struct cpu_lane *lane, const struct task *task);

/* Does the whole task and returns true, if it only moves a load to a packed store. Complex numbers
 * then need not be taken apart. */
bool bind_copy_directly(const struct cpu_lane *lane, const struct task *task);

#endif
