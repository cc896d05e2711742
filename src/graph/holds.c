/* Counting holds. A change spreads from a stack that runs through the nodes, so nothing recurses.
 * A node that leaves a list loses its link, which would keep others from being collected.
 */
#include "graph/holds.h"

static void note_unheld(struct graph *g, struct node *node)
{
    if (!node->kept || node->is_listed || node_is_held(node))
        return;
    node->is_listed = true;
    node->next_unheld = g->unheld;
    g->unheld = node;
}

static bool needs_inputs(const struct node *node)
{
    return !node->source || node->kind == NODE_SOURCE;
}

/* The node has begun to need its inputs, or has ceased to. */
static void spread(struct graph *g, struct node *node, int change)
{
    for (struct node *stack = node; (node = stack);) {
        stack = node->next_changed;
        node->next_changed = NULL;
        for (size_t i = 0; i < node->input_count; i++) {
            struct node *input = node->inputs[i];
            bool was_held = node_is_held(input);
            input->held_users += change;
            note_unheld(g, input);
            if (node_is_held(input) != was_held && needs_inputs(input)) {
                input->next_changed = stack;
                stack = input;
            }
        }
    }
}

void graph_hold(struct graph *g, struct node *node, int change)
{
    if (!node || node->is_immediate)
        return;
    node->unsettled_holds += change;
    if (node->is_unsettled)
        return;
    node->is_unsettled = true;
    node->next_unsettled = g->unsettled;
    g->unsettled = node;
}

static void settle(struct graph *g, struct node *node)
{
    bool was_held = node_is_held(node);
    node->holds += node->unsettled_holds;
    node->unsettled_holds = 0;
    note_unheld(g, node);
    if (node_is_held(node) != was_held && needs_inputs(node))
        spread(g, node, was_held ? -1 : 1);
}

/* New holds go first, so that what stays held is not let go on the way. */
void graph_settle_holds(struct graph *g)
{
    for (struct node *node = g->unsettled; node; node = node->next_unsettled)
        if (node->unsettled_holds > 0)
            settle(g, node);
    for (struct node *node; (node = g->unsettled);) {
        settle(g, node);
        g->unsettled = node->next_unsettled;
        node->next_unsettled = NULL;
        node->is_unsettled = false;
    }
}

void graph_keep(struct graph *g, struct node *node, struct source *source, struct temporary *kept)
{
    if (node_is_held(node) && !node->source)
        spread(g, node, -1);
    node->source = source;
    node->kept = kept ? kept : node->kept;
    g->has_kept |= kept != NULL;
    note_unheld(g, node);
}

void graph_sweep(struct graph *g, size_t first, void (*drop)(struct node *node))
{
    if (g->has_kept)
        graph_settle_holds(g);
    for (struct node **link = &g->unheld, *node; (node = *link);) {
        if (node->id < first && !node_is_held(node)) {
            link = &node->next_unheld;
            continue;
        }
        *link = node->next_unheld;
        node->next_unheld = NULL;
        node->is_listed = false;
        if (!node_is_held(node))
            drop(node);
    }
}
