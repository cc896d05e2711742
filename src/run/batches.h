/* Running a stage that is one of the cores in bytecode/core.h. */
#ifndef TENSQ_RUN_BATCHES_H
#define TENSQ_RUN_BATCHES_H

#include "run/run.h"

/* The stage's storages are open, and none is a pipe or an ordered sink. */
/* An error if the stage has no chance of the memory that it needs. Ask before any stage has run. */
bool batches_fit(const struct runner *runner, const struct stage *stage, struct error *err);

bool batches_run(struct runner *runner, const struct stage *stage, int *threads, struct error *err);

#endif
