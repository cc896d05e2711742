/* A queue that gives back first what belongs to the latest node. Working in that order meets all
 * of a node's users before the node, with no recursion. */
#ifndef TENSQ_PLAN_QUEUE_H
#define TENSQ_PLAN_QUEUE_H

#include "base/arena.h"

/* Starts zeroed. */
struct queue {
    struct queue_entry *entries;
    size_t count, capacity;
};

bool queue_push(struct queue *queue, struct arena *arena, size_t id, void *item, struct error *err);

/* NULL if it is empty. */
void *queue_pop(struct queue *queue);

#endif
