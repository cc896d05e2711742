/* Moving the arrays of a section whose tasks are batches. None of its storages is an ordered sink,
 * and those that it needs whole are no pipes. */
#ifndef TENSQ_RUN_BATCHES_H
#define TENSQ_RUN_BATCHES_H

#include "base/arena.h"
#include "plan/stage.h"
#include "run/handover.h"

/* What all the workers share. */
struct batches {
    const struct section *section;
    struct batch_load load;
    struct workload workload;
    char *direct[BATCH_ARRAYS]; /* the whole array, if it needs no buffer for each worker */
    bool has_device, has_pipes;
    bool writes_whole;            /* a whole result has to be written in the end */
    struct handover_track *track; /* or NULL */
    void *carried;
};

/* One worker's buffers, and the batch that it is at. */
struct batch_state {
    const struct batches *batches;
    struct lane *lane;
    char *buffers[BATCH_ARRAYS]; /* the caller sets those of local ports */
    struct batch batch;
    struct task task;
    int64_t starts[BATCH_ARRAYS]; /* of the batch in each array */
    int64_t piece[2];
    struct handover_leg leg;
};

/* The arena owns all that these two open. */
bool batches_open(struct batches *batches, struct arena *arena, const struct section *section,
                  const struct executor *executor, struct error *err);
bool batch_state_open(struct batch_state *state, struct arena *arena, const struct batches *batches,
                      struct executor *executor, struct error *err);

/* The most workers that are of any use. */
int64_t batches_workers(const struct batches *batches);

static inline bool batches_have_whole(const struct batches *batches, enum batch_array array)
{
    return core_descriptor_of(batches->section->core->kind)->shares[array] == SHARE_WHOLE;
}

void batch_state_locate(struct batch_state *state, int64_t index);

/* Reads the loads that are pipes, or those that are not. */
bool batch_state_read(struct batch_state *state, bool pipes, struct error *err);

/* Writes the batch's results, unless they are a part of a whole one. */
bool batch_state_write(const struct batch_state *state, struct error *err);

/* For a whole result, once all batches have run: adds another worker's to this one's, and writes
 * this one's. */
void batch_state_add(struct batch_state *state, const struct batch_state *other);
bool batch_state_write_whole(const struct batch_state *state, struct error *err);

#endif
