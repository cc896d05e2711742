/* The bytes of computed elements, read as another dtype. */
#ifndef TENSQ_RUN_REINTERPRET_H
#define TENSQ_RUN_REINTERPRET_H

#include "graph/graph.h"

/* A vector. x has its elements unless it is empty, and their bytes make whole ones of the dtype,
 * for which any bytes are valid. A pipe is spooled now. Fails as in graph.h. */
struct node *reinterpret_node(struct graph *g, struct node *x, enum dtype dtype);

#endif
