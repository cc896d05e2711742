/* The runner: plans, reads, schedules tasks on an executor, merges partial results and writes.
 *
 * It owns all that it computes. A node keeps its elements for as long as it is held (see
 * graph/holds.h), and they are freed by the first collection after that. */
#ifndef TENSQ_RUN_RUN_H
#define TENSQ_RUN_RUN_H

#include "base/threads.h"

#include "bytecode/direct.h"
#include "plan/plan.h"
#include <stdatomic.h>

/* Follows the work. An implementation embeds this as its first member; any call may be NULL. */
struct observer {
    /* Before a stage. Its loads say which are pipes that are copied first. */
    void (*begin)(struct observer *observer, const struct stage *stage);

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
    struct thread_pool *pool;
    struct observer *observer;
    struct dispatcher *dispatcher; /* or NULL */
    bool explains;                 /* plan and tell the observer, but compute nothing */
    unsigned allowed;              /* the kinds of enum flag that do not end a run */
    bool revisits;                 /* every run is RUN_AGAIN, whatever it says */

    const struct direct_kernels *direct;
    const volatile atomic_bool *interrupted; /* ends any work once it is true; or NULL */

    unsigned flags;       /* of enum flag, raised so far */
    int64_t direct_steps; /* operations on tensors that run/direct.h has computed */
};

enum run_mode {
    RUN_AGAIN, /* a later run may need what is held, so pipes are copied */
    RUN_LAST   /* pipes stream if they can */
};

/* Each root has a sink. */
bool run_roots(struct runner *runner, const struct root *roots, size_t count, enum run_mode mode,
               struct error *err);

/* Computes the nodes into memory; afterwards node->source->memory has them. */
bool run_force(struct runner *runner, struct node *const *nodes, size_t count, enum run_mode mode,
               struct error *err);

/* The same, but past the budget they go to a scratch file. */
bool run_keep(struct runner *runner, struct node *node, struct error *err);

/* A new vector, whose elements are to be filled in. Fails as in graph.h. */
struct node *run_create(struct runner *runner, enum dtype dtype, int64_t count);

/* Room for the elements of a node that has some, which the caller computes. NULL with the error
 * set. */
void *run_fill(struct runner *runner, struct node *node);

/* Frees the elements of the nodes, numbered `first` or above, that are not held. */
void run_collect(struct runner *runner, size_t first);

/* Notes an event that the host met, and fails unless it is allowed. */
bool run_raise(struct runner *runner, unsigned flags, struct error *err);

/* The most workers that a stage may have. */
static inline int runner_threads(const struct runner *runner)
{
    int lanes = runner->executor->lanes_max;
    return lanes > 0 && lanes < runner->threads ? lanes : runner->threads;
}

static inline bool run_check_interrupt(const struct runner *runner, struct error *why)
{
    return !runner->interrupted || !*runner->interrupted || error_set(why, "interrupted");
}

#endif
