/* Running a task on a GPU lane. */
#ifndef TENSQ_GPU_TASK_H
#define TENSQ_GPU_TASK_H

#include "bytecode/executor.h"

/* As a lane's `run`. It returns when the device has finished, so a fault cannot surface later. */
bool gpu_task_run(struct lane *lane, const struct task *task, unsigned *flags, struct error *err);

#endif
