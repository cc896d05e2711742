/* The planner: from nodes that are wanted to the stages that compute them. */
#ifndef TENSQ_PLAN_PLAN_H
#define TENSQ_PLAN_PLAN_H

#include "plan/stage.h"

/* A node and where its elements go. A sink that is ordered must be the only root of its plan. */
struct root {
    struct node *node;
    struct sink *sink;  /* or NULL, to keep them as those of `owner` */
    struct node *owner; /* which has the same elements */
    bool needs_memory;  /* they are kept, and not in a file */
};

/* None of these changes a result. */
struct plan_options {
    bool fuse;
    int64_t buffer_size; /* bytes in the largest buffer of an ordinary task */
    int64_t row_limit;   /* elements of a row that may be kept in cache between phases */
    int64_t cache_size;  /* bytes of a temporary that stays in the last cache */
    bool spills;         /* larger ones are files, even if memory has room */
    int64_t device_size; /* bytes of memory on the executor's device, or 0 if it has none */
    bool is_apart;       /* each result has a stage of its own */
};

struct plan {
    struct stage *first;    /* in the order in which to run them; NULL if there is nothing to do */
    struct node **computed; /* the nodes whose every element it computes */
    size_t computed_count;
};

struct plan_options plan_default_options(void);

/* The same options, for an executor whose device has that many bytes free. */
struct plan_options plan_options_for_device(struct plan_options options, int64_t size);

/* The plan lives in the arena. If it is not the last, it keeps what is held (see graph/holds.h) and
 * would be expensive to compute again. */
bool plan_build(struct arena *arena, const struct plan_options *options, const struct root *roots,
                size_t count, bool is_last, struct plan *plan, struct error *err);

#endif
