/* Writing what a task has stored. */
#ifndef TENSQ_RUN_STORE_H
#define TENSQ_RUN_STORE_H

#include "run/boxes.h"

/* The bytes that a store's buffer needs in addition, for elements that are held back. */
size_t store_headroom(const struct box_state *state, const struct channel *store,
                      const struct budget *budget);

/* Adds the task's elements to the state's queue, if it has one, encoded if the sink does that. */
void store_enqueue(struct box_state *state);

/* Writes the queue, or else what a task of this kind stores. May hold the end of a store back, for
 * the next task to continue. */
bool store_write(struct box_state *state, enum task_kind kind, struct error *err);

/* Writes what is held back. */
bool store_flush(struct box_state *state, struct error *err);

#endif
