/* Estimating what a plan costs, to choose a device for it. */
#ifndef TENSQ_PLAN_COST_H
#define TENSQ_PLAN_COST_H

#include "plan/plan.h"

struct cost {
    double seconds; /* of computing on one CPU thread, without reading and writing */
    double bytes;   /* that are read from sources and written to sinks */
    double stages;
    bool needs_cpu; /* it has a core that no other device has */
};

struct cost cost_of_plan(const struct stage *plan);

/* Counts each element once, however often it is broadcast. */
double cost_port_bytes(const struct stage *stage, const struct port *port);

#endif
