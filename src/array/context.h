/* What every formula that may compute works with. */
#ifndef TENSQ_ARRAY_CONTEXT_H
#define TENSQ_ARRAY_CONTEXT_H

#include "graph/formula.h"
#include "run/run.h"

struct field;
struct value;

struct context {
    struct graph *graph;
    struct runner *runner;
    struct arena *arena;
    struct error *err;
    bool is_check; /* the result is a verdict, so nothing may be skipped on the way to it */
    size_t first_collectable; /* see value/hold.h */

    /* Set by the evaluator, for the functions that are written in the language. Evaluates a text
     * that sees only these names. */
    bool (*evaluate)(struct context *cx, const char *text, const struct field *names, size_t count,
                     struct value *result);
};

/* An error if a tensor of this rank would pass the limit. */
static inline bool check_rank(struct context *cx, int64_t rank)
{
    return rank <= RANK_MAX || error_set(cx->err, "the rank would pass the limit of %d", RANK_MAX);
}

#endif
