/* A graph of its own for the formulas on one tensor, so that a file with any number of tensors
 * passes neither the limit on operations nor the memory budget. */
#ifndef TENSQ_COMPARE_SCRATCH_H
#define TENSQ_COMPARE_SCRATCH_H

#include "value/value.h"

struct scratch {
    struct context *cx; /* NULL if the nodes stay in their graph */
    struct arena arena, *outer_arena;
    struct graph outer_graph;
};

/* If the elements of all the nodes are at hand, replaces the context's graph and arena with empty
 * ones, and the nodes with their copies there. Call scratch_close even if this fails. */
bool scratch_open(struct scratch *scratch, struct context *cx, struct node **nodes, int count);

void scratch_close(struct scratch *scratch);

#endif
