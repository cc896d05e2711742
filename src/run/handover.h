/* Handing the state of a scan from each piece of a list to the next, across threads. */
#ifndef TENSQ_RUN_HANDOVER_H
#define TENSQ_RUN_HANDOVER_H

#include "base/arena.h"
#include "bytecode/core.h"

struct handover_track;

/* One batch's part in it. A batch waits only for the one before, so they must be begun in order. */
struct handover_leg {
    struct handover handover;
    struct handover_track *track;
    int64_t batch;
    bool is_first; /* of its list */
};

/* The arena owns the track. NULL with `err` set. */
struct handover_track *handover_open(struct arena *arena, int64_t batches, struct error *err);

struct handover_leg handover_leg(struct handover_track *track, int64_t batch, bool is_first);

/* After a failure: nobody waits any more, and what is received means nothing. */
void handover_abandon(struct handover_track *track);

#endif
