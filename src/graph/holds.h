/* Which nodes can still be reached.
 *
 * Whoever may use a node again *holds* it. A node that is held needs its inputs until it has
 * elements of its own, and counts among their `held_users`. Each call costs only as much as the
 * number of nodes that it changes. */
#ifndef TENSQ_GRAPH_HOLDS_H
#define TENSQ_GRAPH_HOLDS_H

#include "graph/graph.h"

/* As of the last graph_settle_holds. */
static inline bool node_is_held(const struct node *node)
{
    return node->holds > 0 || node->held_users > 0;
}

/* `change` is 1 to hold the node, and -1 to let go. NULL is allowed. */
void graph_hold(struct graph *g, struct node *node, int change);

/* Brings the counts up to date. A program that computes nothing before its end never needs to. */
void graph_settle_holds(struct graph *g);

/* Gives the node its elements, after which it no longer needs its inputs. If `kept` is set, the
 * node is put among the graph's `unheld` whenever nothing holds it. */
void graph_keep(struct graph *g, struct node *node, struct source *source, struct temporary *kept);

/* Takes from that list the nodes that are still not held, and have a number of at least `first`.
 * Calls `drop` for each. */
void graph_sweep(struct graph *g, size_t first, void (*drop)(struct node *node));

#endif
