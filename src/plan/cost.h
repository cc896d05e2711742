/* Estimating what a plan costs, to choose a device for it. */
#ifndef TENSQ_PLAN_COST_H
#define TENSQ_PLAN_COST_H

#include "plan/plan.h"

struct cost {
    double seconds; /* of computing on one CPU thread, without reading and writing */
    double bytes;   /* that are read from sources and written to sinks */
    double stages;
};

struct cost cost_of_plan(const struct stage *plan);

/* The bytes that a stage reads, or writes. An element counts once, however often it is broadcast.
 */
double cost_stage_bytes(const struct stage *stage, bool are_written, bool with_temporaries);

#endif
