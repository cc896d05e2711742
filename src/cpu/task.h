/* Running one task on a CPU lane: the `run` and `combine` of struct lane. */
#ifndef TENSQ_CPU_TASK_H
#define TENSQ_CPU_TASK_H

#include "bytecode/executor.h"

bool cpu_task_run(struct lane *base, const struct task *task, unsigned *flags, struct error *err);

void cpu_combine(void *context, uint64_t *left, const uint64_t *right);

#endif
