/* The boxes of a load or store program that go with one task of its core. */
#ifndef TENSQ_RUN_REGION_H
#define TENSQ_RUN_REGION_H

#include "run/boxes.h"

/* The task's part of the core's port, by the axes of that, and the local buffer that has it. */
struct region {
    const int64_t *first, *extent, *stride;
    char *data;
};

/* Moves the state to each box in turn, with its local operand in place, and calls `visit`. Ends
 * when that fails. */
bool region_visit(struct box_state *state, const struct region *region,
                  bool (*visit)(void *context, struct box_state *state), void *context);

#endif
