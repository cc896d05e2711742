/* Freeing the nodes that nothing points to, with all else in a collected arena. */
#ifndef TENSQ_GRAPH_COLLECT_H
#define TENSQ_GRAPH_COLLECT_H

#include "graph/graph.h"

/* As heap_mark and arena_sweep, with the graph as one more root. `first` is the number of the first
 * node born since then. Of those, each that has elements becomes a source, and so forgets all that
 * it was computed from. Gives the bytes that are left of what is young. */
bool graph_collect(struct graph *g, uint64_t since, size_t first, struct heap_root root,
                   size_t *young_size);

#endif
