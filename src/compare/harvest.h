/* Scalars that one run computes together, and where each goes. */
#ifndef TENSQ_COMPARE_HARVEST_H
#define TENSQ_COMPARE_HARVEST_H

#include "value/value.h"

enum { HARVEST_MAX = 16 };

/* Starts zeroed. */
struct harvest {
    struct node *nodes[HARVEST_MAX];
    void *places[HARVEST_MAX];
    size_t count;
};

/* `scalar` may be a formula that has failed. */
static inline void harvest_add(struct harvest *harvest, struct node *scalar, void *place)
{
    harvest->nodes[harvest->count] = scalar;
    harvest->places[harvest->count++] = place;
}

/* A reduction over all axes. */
static inline struct node *harvest_fold(struct graph *g, enum reducer reducer, struct node *x)
{
    return graph_reduce(g, reducer, x, UINT32_MAX);
}

/* Whether it is a pipe that no other tensor shares. It may be NULL. */
static inline bool source_is_own_pipe(const struct source *source)
{
    return source && source->sequential && !source->shared_readers;
}

/* If the runner only explains, the places stay as they are. */
bool harvest_reap(struct context *cx, const struct harvest *harvest, enum run_mode mode);

#endif
