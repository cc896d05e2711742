/* Keeping the elements that `where` discards from having events. */
#ifndef TENSQ_GRAPH_DISCARD_H
#define TENSQ_GRAPH_DISCARD_H

#include "graph/graph.h"

/* Replaces the nodes by ones with the same elements, in which an operation has events only where
 * some node needs its result. That is followed down through maps, views, joins and reductions; a
 * product or a core needs all of its inputs. */
bool graph_discard_events(struct graph *g, struct node **nodes, size_t count);

#endif
