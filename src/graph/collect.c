/* The table of nodes must not keep them, so it is emptied for the marking. */
#include "graph/collect.h"

#include <string.h>

#include "graph/holds.h"

static void forget_formula(struct node *node)
{
    node->kind = NODE_SOURCE;
    node->input_count = 0;
    node->inputs = NULL;
    node->original = NULL;
    node->row = (struct row){0};
    node->may_raise = node->discards = false;
    memset(node->constant, 0, sizeof node->constant);
}

bool graph_collect(struct graph *g, uint64_t since, size_t first, struct heap_root root,
                   size_t *young_size)
{
    struct heap *heap = g->arena->heap;
    size_t count = g->nodes.count;
    struct table_slot *slots = budget_alloc(heap->budget, count * sizeof *slots, g->err);
    if (!slots)
        return false;
    graph_settle_holds(g);
    table_take_all(&g->nodes, slots);
    for (size_t i = 0; i < count; i++) {
        struct node *node = slots[i].item;
        if (node->id >= first && node->source && node->kind != NODE_SOURCE &&
            node->input_count > 0) {
            forget_formula(node);
            slots[i].item = NULL;
        }
    }

    bool marked = heap_mark(heap, since, (struct heap_root[]){{g, sizeof *g}, root}, 2, g->err);
    for (size_t i = 0; i < count; i++)
        if (slots[i].item && (!marked || heap_survives(heap, slots[i].item)))
            table_add(&g->nodes, g->arena, slots[i].hash, slots[i].item, g->err);
    budget_free(heap->budget, slots);
    if (marked)
        *young_size = arena_sweep(g->arena);
    return marked;
}
