/* A concatenation as a source: its elements are put together from its parts as they are read. */
#ifndef TENSQ_RUN_JOINED_H
#define TENSQ_RUN_JOINED_H

#include "plan/plan.h"

/* Gives a STORAGE_JOINED, whose parts have their sources by now, its own. The arena owns it. */
bool joined_open(struct arena *arena, struct storage *storage, struct error *err);

#endif
