/* Running a stage that is one of the primitives in bytecode/batch.h. */
#ifndef TENSQ_RUN_BATCHES_H
#define TENSQ_RUN_BATCHES_H

#include "run/run.h"

/* The stage's storages are open, and none is a pipe or an ordered sink. */
bool batches_run(struct runner *runner, const struct stage *stage, int *threads, struct error *err);

#endif
