/* Handing the state of a scan from each piece of a list to the next, across threads. */
#ifndef TENSQ_RUN_RELAY_H
#define TENSQ_RUN_RELAY_H

#include "base/arena.h"
#include "bytecode/batch.h"

struct relay_track;

/* One batch's part in it. A batch waits only for the one before, so they must be begun in order. */
struct relay_leg {
    struct relay relay;
    struct relay_track *track;
    int64_t batch;
    bool is_first; /* of its list */
};

/* The arena owns the track. NULL with `err` set. */
struct relay_track *relay_open(struct arena *arena, int64_t batches, struct error *err);

struct relay_leg relay_leg(struct relay_track *track, int64_t batch, bool is_first);

/* After a failure: nobody waits any more, and what is received means nothing. */
void relay_abandon(struct relay_track *track);

#endif
