/* Temporaries between stages: on the device, or in memory when small, or in a scratch file. */
#ifndef TENSQ_RUN_TEMPORARY_H
#define TENSQ_RUN_TEMPORARY_H

#include "plan/plan.h"

/* Gives the storage a sink and a source, and clears `on_device` unless the executor has room for
 * it. Releasing the arena closes it, if nothing has before. */
bool temporary_open(struct arena *arena, struct storage *storage, struct executor *executor,
                    int64_t held_size, struct error *err);

void temporary_close(struct storage *storage);

#endif
