/* Cutting a core's stage into batches. */
#ifndef TENSQ_RUN_CUTS_H
#define TENSQ_RUN_CUTS_H

#include "plan/plan.h"

/* A place between two units (see enum batch_share), or for a scan so many elements within one. */
struct cut {
    int64_t unit, within;
};

struct batch_place {
    struct cut first, end;
    bool is_piece; /* it is linked to its neighbours by a handover */
};

struct cuts {
    struct batch_place *places;
    int64_t count; /* of batches */
    struct batch_extent largest;
};

/* The places live in the arena. */
bool cuts_make(struct arena *arena, const struct stage *stage, int64_t buffer_size,
               struct cuts *cuts, struct error *err);

/* Whether each batch starts where the one before it ends. */
bool cuts_are_in_order(const struct stage *stage, int64_t buffer_size);

/* The number of an array's first element in a batch that starts at the cut. */
int64_t cut_start(const struct stage *stage, enum batch_array array, struct cut cut);

/* Of the batch between two cuts. For `longest` it gives only a bound, which needs no pass. */
struct batch_extent cut_extent(const struct stage *stage, struct cut first, struct cut end);

int64_t cut_longest_list(const struct stage *stage, struct cut first, struct cut end);

#endif
