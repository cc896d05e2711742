/* When to compute, and when to collect. Neither changes a result. */
#include "value/loop.h"

#include "array/ragged/ragged.h"
#include "array/vector.h"
#include "base/sizes.h"
#include "graph/collect.h"
#include "value/hold.h"
#include "value/list.h"
#include "value/record.h"

enum {
    STORES_MAX = 64,           /* on one path through a formula */
    HUGE_STORES_MAX = 4096,    /* the same, where its result would go to a scratch file */
    HUGE_SHARE = 4,            /* of the budget, from which it might */
    KEPT_SIZE_MIN = 512 << 10, /* bytes that a formula may keep in a short loop */
    KEPT_TIMES = 3,            /* its own size, beyond that */
    HISTORY_STORES = 3,        /* from which a step that is not computed yet counts as kept */
    SETTLED_DEPTH = 2,         /* of containers that are looked into */

    GARBAGE_SIZE = 768 << 10,   /* stays in the cache */
    GARBAGE_TIMES = 8,          /* the size of a small heap, */
    GARBAGE_SIZE_MAX = 4 << 20, /* up to this */
    GARBAGE_SHARE = 16,         /* of the budget, if that is less */
    GARBAGE_OPERATIONS = GRAPH_OPERATIONS_MAX / 8,
    GARBAGE_MEMORY = 64 << 20, /* of elements that only unreachable cycles hold */
    OPERATION_SIZE = 128       /* bytes that count as one operation or item that is alive */
};

static bool settle_node(struct context *cx, struct node *node)
{
    struct backlog *backlog = &node->backlog;
    if (node->source || node->placeholder || node->input_count == 0)
        return true;
    backlog->stores += !node->is_stored;
    node->is_stored = true;
    int64_t size = node_size(node);
    bool is_huge = (size_t)size > cx->arena->budget->limit / HUGE_SHARE;
    backlog->stored_size = size_max(backlog->stored_size, size);
    /* A history of small results would otherwise keep every step that they come from. */
    int64_t needed =
        size_max(backlog->kept_size, backlog->stores > HISTORY_STORES ? backlog->stored_size : 0);
    int64_t allowed = loop_is_long(cx) ? DIRECT_SIZE_MAX : KEPT_SIZE_MIN;
    bool is_due = backlog->stores > (is_huge ? HUGE_STORES_MAX : STORES_MAX) ||
                  backlog->writable_size / 2 >= size ||
                  (needed > allowed && needed / KEPT_TIMES > size);
    return !is_due || vector_keep(cx, node);
}

static bool settle(struct context *cx, struct value value, int depth)
{
    if (value.kind == VALUE_TENSOR || value.kind == VALUE_RAGGED)
        return settle_node(cx, value.kind == VALUE_TENSOR ? value.node : value.ragged->values);
    if (depth > 0 && value.kind == VALUE_LIST && !value.list->is_settled) {
        ((struct list *)value.list)->is_settled = true;
        for (int64_t i = 0; value.list->items && i < value.list->count; i++)
            if (!settle(cx, value.list->items[i], depth - 1))
                return false;
    } else if (depth > 0 && value.kind == VALUE_RECORD && !value.record->is_settled) {
        ((struct record *)value.record)->is_settled = true;
        for (size_t i = 0; i < value.record->count; i++)
            if (!settle(cx, value.record->fields[i].value, depth - 1))
                return false;
    }
    return true;
}

bool loop_settle(struct context *cx, struct value value)
{
    return cx->rounds == 0 || settle(cx, value, SETTLED_DEPTH);
}

/* A collection costs as much as the whole heap, so it waits until that has at least doubled. */
static void set_due(const struct context *cx, struct generation *generation)
{
    const struct heap *heap = cx->arena->heap;
    const struct budget *budget = heap->budget;
    int64_t wanted =
        size_clamp(GARBAGE_TIMES * (int64_t)heap->size, GARBAGE_SIZE, GARBAGE_SIZE_MAX);
    size_t least = (size_t)size_min(wanted, (int64_t)(budget->limit / GARBAGE_SHARE));
    generation->due_size = heap->scribbles ? heap->size + heap->size / GARBAGE_SHARE
                                           : heap->size + (heap->size > least ? heap->size : least);
    generation->due_operations = cx->graph->operations + GARBAGE_OPERATIONS;
    generation->due_memory =
        2 * atomic_load_explicit(&budget->used, memory_order_relaxed) + GARBAGE_MEMORY;
}

struct generation generation_begin(const struct context *cx)
{
    struct generation generation = {cx->arena->heap->clock, cx->graph->made, cx->graph->operations};
    set_due(cx, &generation);
    return generation;
}

bool generation_collect(struct context *cx, struct generation *generation)
{
    struct graph *g = cx->graph;
    const struct heap *heap = cx->arena->heap;
    value_collect(cx, generation->first);
    if (heap->size < generation->due_size && g->operations < generation->due_operations &&
        atomic_load_explicit(&heap->budget->used, memory_order_relaxed) < generation->due_memory)
        return true;
    size_t first =
        generation->first > cx->first_collectable ? generation->first : cx->first_collectable;
    size_t young_size;
    if (!graph_collect(g, generation->since, first, (struct heap_root){cx, sizeof *cx},
                       &young_size))
        return false;
    size_t alive = generation->operations + young_size / OPERATION_SIZE;
    g->operations = alive < g->operations ? alive : g->operations;
    set_due(cx, generation);
    return true;
}

bool loop_end_round(struct context *cx, struct generation *generation)
{
    cx->rounds++;
    return run_check_interrupt(cx->runner, cx->err) && graph_spend(cx->graph, 1) &&
           generation_collect(cx, generation);
}
