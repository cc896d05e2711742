/* The cores of bytecode/core.h, as formulas. */
#include "array/vector.h"

struct node *vector_in_memory(struct graph *g, enum dtype dtype, int64_t count,
                              const void *elements)
{
    return graph_source(g, graph_memory_source(g, dtype, count, elements),
                        &(struct shape){1, {count}});
}

struct node *vector_iota(struct graph *g, int64_t count)
{
    return graph_iota(g, &(struct shape){1, {count}});
}

struct node *vector_flat(struct graph *g, struct node *x)
{
    return x ? graph_reshape(g, x, &(struct shape){1, {x->count}}) : NULL;
}

struct node *vector_slice(struct graph *g, struct node *x, int64_t first, int64_t count)
{
    return graph_view(g, x, &(struct layout){{1, {count}}, {first, {1}}});
}

struct node *vector_gather(struct graph *g, struct node *x, struct node *picks)
{
    return graph_core(g, (struct core){CORE_GATHER, .width = 1}, x, picks, NULL);
}

struct node *vector_repeat(struct graph *g, struct node *x, struct node *offsets)
{
    if (x && offsets && x->count == 1)
        return graph_broadcast(g, x, &(struct shape){1, {offsets_end(offsets)}});
    return graph_core(g, (struct core){.kind = CORE_REPEAT}, x, NULL, offsets);
}

struct node *vector_filter_runs(struct graph *g, struct node *x, struct node *mask,
                                struct node *runs)
{
    if (x && runs && offsets_end(runs) == x->count)
        return x;
    return graph_core(g, (struct core){.kind = CORE_FILTER}, x, mask, runs);
}

bool vector_both(struct graph *g, struct node *a, struct node *b, struct node **both)
{
    if (!a || !b || a == b) {
        *both = a ? a : b;
        return true;
    }
    return (*both = graph_binary(g, OP_AND, a, b)) != NULL;
}

/* Structure is computed even while the runner only explains, because the plans depend on it. */
static bool compute_now(struct context *cx, struct root root)
{
    if (!root.node)
        return false;
    struct runner *runner = cx->runner;
    bool explains = runner->explains;
    runner->explains = false;
    bool computed = root.sink           ? run_roots(runner, &root, 1, RUN_AGAIN, cx->err)
                    : root.needs_memory ? run_force(runner, &root.node, 1, RUN_AGAIN, cx->err)
                                        : run_keep(runner, root.node, cx->err);
    runner->explains = explains;
    return computed;
}

bool vector_pour(struct context *cx, struct node *x, struct sink *sink)
{
    return compute_now(cx, (struct root){x, .sink = sink});
}

const void *vector_force(struct context *cx, struct node *x)
{
    return compute_now(cx, (struct root){x, .needs_memory = true}) ? x->source->memory : NULL;
}

struct node *vector_keep(struct context *cx, struct node *x)
{
    return compute_now(cx, (struct root){.node = x}) ? x : NULL;
}

bool vector_find(struct context *cx, struct node *truths, int64_t *position)
{
    struct graph *g = cx->graph;
    *position = -1;
    if (!truths || truths->count == 0)
        return truths != NULL;
    struct node *any = graph_reduce(g, REDUCE_MAX, truths, 1);
    const int64_t *first = vector_force(
        cx, graph_select(g, any, graph_reduce(g, REDUCE_ARGMAX, truths, 1), graph_integer(g, -1)));
    if (first)
        *position = *first;
    return first != NULL;
}
