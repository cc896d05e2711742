/* A worker: one thread's buffers for a stage, and the reading and writing of its tasks. */
#ifndef TENSQ_RUN_WORKER_H
#define TENSQ_RUN_WORKER_H

#include "plan/window.h"

/* How a port's elements reach a task, the same for all workers. */
struct channel {
    const struct port *port;
    const char *direct; /* all the elements, if they need no buffer */
    struct window window;
};

static inline bool channel_is_pipe(const struct channel *load)
{
    return load->port->storage && !load->direct && load->port->storage->source->sequential;
}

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

/* Channels for the stage's loads and then its stores, in the arena; NULL with `err` set. */
struct channel *channels_open(struct arena *arena, const struct stage *stage, struct error *err);

/* The arena owns all that the worker holds. */
bool worker_open(struct worker *worker, struct arena *arena, const struct executor *executor,
                 const struct stage *stage, const struct channel *channels, struct error *err);

/* Moves to the task with these numbers among the boxes of kept and of reduced points. */
void worker_locate(struct worker *worker, int64_t kept_box, int64_t reduced_box);

/* Reads the loads that are pipes, or those that are not. */
bool worker_read(struct worker *worker, bool pipes, struct error *err);

/* Turns the stored elements into the bytes of a sink that encodes; comes before writing. */
void worker_encode(struct worker *worker);

/* May hold the end of a store back, for the next task to continue. */
bool worker_write(struct worker *worker, struct error *err);

/* Writes what is held back. */
bool worker_flush(struct worker *worker, struct error *err);

#endif
