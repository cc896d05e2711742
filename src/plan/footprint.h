/* The memory that one task of a section needs. */
#ifndef TENSQ_PLAN_FOOTPRINT_H
#define TENSQ_PLAN_FOOTPRINT_H

#include "plan/plan.h"

/* Whether tasks of this size suit the cache, or the device. */
bool footprint_fits(const struct section *section, const struct box *box,
                    const struct plan_options *options);

#endif
