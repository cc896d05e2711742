/* Which pipes can stream, and copying those that cannot. */
#ifndef TENSQ_RUN_PIPES_H
#define TENSQ_RUN_PIPES_H

#include "run/run.h"

/* Adds `change` to a shared stream's counter for each load of it in the plan. */
void pipes_count_readers(const struct stage *plan, int change);

/* Sets `is_spooled` on each load with a pipe that the stage cannot read as it comes. */
void pipes_find_spooled(const struct stage *stage, enum run_mode mode);

bool pipes_spool(const struct stage *stage, struct error *err);

#endif
