/* A worker: one thread's state for a stage, which takes a task through all the sections. */
#ifndef TENSQ_RUN_WORKER_H
#define TENSQ_RUN_WORKER_H

#include "run/batches.h"
#include "run/boxes.h"
#include "run/run.h"

/* What the workers of a stage share. */
struct stage_state {
    const struct runner *runner;
    const struct stage *stage;
    const struct section *main;
    const struct channel *channels[STAGE_SECTIONS]; /* of the sections whose tasks are boxes */
    struct batches batches;                         /* or else of the main one */
    bool has_pipes[STAGE_SECTIONS];
};

struct worker {
    const struct stage_state *shared;
    struct box_state boxes[STAGE_SECTIONS];
    struct batch_state batch;
    char *locals[SECTION_MAIN];
    unsigned flags;
};

/* The arena owns all that these two open. The stage's storages have their sources and sinks. */
bool stage_state_open(struct stage_state *shared, struct arena *arena, const struct runner *runner,
                      const struct stage *stage, struct error *err);
bool worker_open(struct worker *worker, struct arena *arena, const struct stage_state *shared,
                 struct error *err);

/* Moves to the task with these numbers among the boxes of kept and of reduced points. A batch
 * counts as a box of kept ones. */
void worker_locate(struct worker *worker, int64_t kept_box, int64_t reduced_box);

/* Reads the loads that are pipes, or those that are not. A load program with a pipe counts as one.
 */
bool worker_read(struct worker *worker, bool pipes, struct error *err);

/* Runs the main section, and the store program if that has finished. Writes what need not wait for
 * a turn. `partial` is that of a main section that splits. */
bool worker_compute(struct worker *worker, enum task_kind kind, struct partial *partial,
                    struct error *err);

/* Writes what goes to an ordered sink. */
bool worker_write_in_turn(struct worker *worker, struct error *err);

/* Writes what is held back, after the last task. */
bool worker_flush(struct worker *worker, struct error *err);

/* After all the tasks of a store program that folds, on a worker that has run some of it. */
bool worker_finish_fold(struct worker *worker, struct partial *total, struct error *err);

/* After all the batches of a core with a whole result. */
bool workers_finish_whole(struct worker *workers, int count, struct error *err);

#endif
