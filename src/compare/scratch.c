/* Swapping a context's graph. */
#include "compare/scratch.h"

bool scratch_open(struct scratch *scratch, struct context *cx, struct node **nodes, int count)
{
    scratch->cx = NULL;
    for (int i = 0; i < count; i++)
        if (!nodes[i]->source)
            return true;
    *scratch = (struct scratch){cx, {.budget = cx->arena->budget}, cx->arena, *cx->graph};
    cx->arena = &scratch->arena;
    *cx->graph = (struct graph){.arena = cx->arena, .err = cx->err};
    for (int i = 0; i < count; i++)
        if (!(nodes[i] = graph_source(cx->graph, nodes[i]->source, nodes[i]->shape)))
            return false;
    return true;
}

void scratch_close(struct scratch *scratch)
{
    struct context *cx = scratch->cx;
    if (!cx)
        return;
    cx->arena = scratch->outer_arena;
    *cx->graph = scratch->outer_graph;
    arena_release(&scratch->arena);
}
