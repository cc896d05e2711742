/* Cutting a core's section into batches. */
#ifndef TENSQ_PLAN_CUTS_H
#define TENSQ_PLAN_CUTS_H

#include "plan/plan.h"

/* Fills in the section's cuts, whose places live in the arena. */
bool cuts_make(struct arena *arena, struct section *section, int64_t buffer_size,
               struct error *err);

/* The number of an array's first element in a batch that starts at the cut. */
int64_t cut_start(const struct section *section, enum batch_array array, struct cut cut);

/* Of the batch between two cuts. For `longest` it gives only a bound, which needs no pass. */
struct batch_extent cut_extent(const struct section *section, struct cut first, struct cut end);

int64_t cut_longest_list(const struct section *section, struct cut first, struct cut end);

#endif
