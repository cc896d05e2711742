/* Which nodes have events, as in enum flag, and how to keep them from having any. */
#ifndef TENSQ_GRAPH_EVENTS_H
#define TENSQ_GRAPH_EVENTS_H

#include "graph/graph.h"

/* Whether a map or a reduction can have an event of its own that counts. */
bool events_arise(const struct node *x);

/* The last input of such a node, replaced by a harmless value where `counts`, of that input's
 * shape, is false. Fails as in graph.h. */
struct node *events_guard(struct graph *g, const struct node *x, struct node *counts);

#endif
