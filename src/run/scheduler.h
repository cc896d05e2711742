/* Sharing the tasks of one stage out among threads. */
#ifndef TENSQ_RUN_SCHEDULER_H
#define TENSQ_RUN_SCHEDULER_H

#include "run/run.h"

/* The stage's storages have their sources and sinks. Says how many threads took part. */
bool scheduler_run(struct runner *runner, const struct stage *stage, int *threads,
                   struct error *err);

#endif
