/* Cutting a primitive's stage into batches. */
#ifndef TENSQ_RUN_CUTS_H
#define TENSQ_RUN_CUTS_H

#include "plan/plan.h"

/* A place between two units (see enum batch_share), or for a scan so many elements within one. */
struct cut {
    int64_t unit, within;
};

struct cuts {
    struct cut *places; /* where each batch starts, and then the end */
    int64_t count;      /* of batches */
    struct batch_extent largest;
};

/* The places live in the arena. */
bool cuts_make(struct arena *arena, const struct stage *stage, int64_t buffer_size,
               struct cuts *cuts, struct error *err);

/* The number of an array's first element in a batch that starts at the cut. */
int64_t cut_start(const struct stage *stage, enum batch_array array, struct cut cut);

/* Of the batch between two cuts. For `longest` it gives only a bound, which needs no pass. */
struct batch_extent cut_extent(const struct stage *stage, struct cut first, struct cut end);

int64_t cut_longest_list(const struct stage *stage, struct cut first, struct cut end);

#endif
