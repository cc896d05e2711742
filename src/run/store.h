/* Writing what a worker's task has stored. */
#ifndef TENSQ_RUN_STORE_H
#define TENSQ_RUN_STORE_H

#include "run/worker.h"

/* The bytes that a store's buffer needs in addition, for elements that are held back. */
size_t store_headroom(const struct channel *store);

/* Turns the stored elements into the bytes of a sink that encodes; comes before writing. */
void store_encode(struct worker *worker);

/* May hold the end of a store back, for the next task to continue. */
bool store_write(struct worker *worker, struct error *err);

/* Writes what is held back. */
bool store_flush(struct worker *worker, struct error *err);

#endif
