/* What every formula that may compute works with. */
#ifndef TENSQ_ARRAY_CONTEXT_H
#define TENSQ_ARRAY_CONTEXT_H

#include "graph/formula.h"
#include "run/run.h"

struct context {
    struct graph *graph;
    struct runner *runner;
    struct arena *arena;
    struct error *err;
    bool is_check; /* the result is a verdict, so nothing may be skipped on the way to it */
    size_t first_collectable; /* see value/hold.h */

    /* The state of the layers above. Each starts as zeros. */
    int64_t rounds;                             /* see value/loop.h */
    uint64_t serial, trial, writes, loop_start; /* see value/alias.h */
    bool is_trial_refused;
    const struct shape *shapes[4];   /* see value/quick.h */
    struct table functions;          /* see library/call/entry.h */
    const struct pcre2_calls *pcre2; /* once it is loaded */
    struct interpreter *interpreter; /* see library/call/interpreter.h */
};

/* An error if a tensor of this rank would pass the limit. */
static inline bool check_rank(struct context *cx, int64_t rank)
{
    return rank <= RANK_MAX || error_set(cx->err, "the rank would pass the limit of %d", RANK_MAX);
}

#endif
