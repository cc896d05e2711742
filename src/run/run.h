/* The driver: plans, reads, schedules tasks on an executor, merges partial results and writes. */
#ifndef TENSQ_RUN_RUN_H
#define TENSQ_RUN_RUN_H

#include "plan/plan.h"

/* Follows the work. An implementation embeds this as its first member; any call may be NULL. */
struct observer {
    /* Before a stage. Bit i of `spooled` is set if load i is a pipe that is copied first. */
    void (*begin)(struct observer *observer, const struct stage *stage, uint64_t spooled);
    /* Now and then during it, from one thread, with the fraction that is done. */
    void (*progress)(struct observer *observer, double fraction);
    void (*end)(struct observer *observer, const struct stage *stage, int threads);
};

struct runner;

/* Moves plans to another executor. An implementation embeds this as its first member. */
struct dispatcher {
    /* May change the runner's executor and options, for this plan only. It is then made again. */
    void (*dispatch)(struct dispatcher *dispatcher, struct runner *runner,
                     const struct stage *plan);
};

/* Set all but the last two. */
struct runner {
    struct graph *graph;
    struct executor *executor;
    struct plan_options options;
    int threads;
    struct observer *observer;
    struct dispatcher *dispatcher; /* or NULL */
    bool explains;                 /* plan and tell the observer, but compute nothing */
    unsigned allowed;              /* the kinds of enum flag that do not end a run */
    bool revisits;                 /* every run is RUN_AGAIN, whatever it says */

    unsigned flags;    /* of enum flag, raised so far */
    int64_t kept_size; /* bytes of reductions kept for later runs */
};

enum run_mode {
    RUN_AGAIN, /* a later run may read the same inputs, so pipes are copied */
    RUN_LAST   /* pipes stream if they can */
};

bool run_roots(struct runner *runner, const struct root *roots, size_t count, enum run_mode mode,
               struct error *err);

/* Computes the nodes into memory that the graph owns; afterwards node->source->memory has them. */
bool run_force(struct runner *runner, struct node *const *nodes, size_t count, enum run_mode mode,
               struct error *err);

/* Computes the node into a temporary that the graph owns, and makes that its source. */
bool run_keep(struct runner *runner, struct node *node, struct error *err);

/* Finds the last node, much larger than this one, that each run of this one would compute into a
 * temporary; or NULL. */
bool run_find_excess(struct runner *runner, struct node *node, struct node **excess,
                     struct error *err);

/* Notes an event that the host met, and fails unless it is allowed. */
bool run_raise(struct runner *runner, unsigned flags, struct error *err);

/* The most workers that a stage may have. */
static inline int runner_threads(const struct runner *runner)
{
    int lanes = runner->executor->lanes_max;
    return lanes > 0 && lanes < runner->threads ? lanes : runner->threads;
}

static inline bool node_is_in_memory(const struct node *node)
{
    return node->source && node->source->memory;
}

#endif
