/* A worker: one thread's buffers for a stage, and the task that it is at. */
#ifndef TENSQ_RUN_WORKER_H
#define TENSQ_RUN_WORKER_H

#include "run/channel.h"

struct worker_buffer {
    char *bytes;

    /* A load's: the box that was last read into it; the position is -1 before any. */
    int64_t position;
    struct box box;

    /* A store's: the elements just before `bytes` that are yet to be written. */
    int64_t held_first, held_count;
    char *start; /* of its headroom, along which `bytes` may move; NULL if the lane owns it */
};

struct worker {
    const struct stage *stage;
    const struct channel *loads, *stores;
    struct lane *lane;
    struct task task;
    struct partial partial;
    int64_t origin[BOX_RANK_MAX];  /* of the task's box in the domain */
    struct operand *operands;      /* the loads, then the stores */
    struct worker_buffer *buffers; /* likewise */
    char *encoded;
    size_t encoded_size;
    unsigned flags;
};

/* The arena owns all that the worker holds. */
bool worker_open(struct worker *worker, struct arena *arena, struct executor *executor,
                 const struct stage *stage, const struct channel *channels, struct error *err);

/* Moves to the task with these numbers among the boxes of kept and of reduced points. */
void worker_locate(struct worker *worker, int64_t kept_box, int64_t reduced_box);

/* Reads the loads that are pipes, or those that are not. */
bool worker_read(struct worker *worker, bool pipes, struct error *err);

/* The position in a port's storage of the task's origin. */
int64_t worker_position(const struct worker *worker, const struct port *port);

#endif
