/* Walking values for their nodes. */
#include "value/hold.h"

#include "graph/holds.h"
#include "value/each.h"
#include "value/list.h"
#include "value/record.h"

/* Says whether a container has begun to be held, or has ceased to. Only its count ever changes. */
static bool count_hold(const int *holds, int change)
{
    return (*(int *)holds += change) == (change > 0);
}

static void hold_ragged(struct graph *g, const struct ragged *r, int change)
{
    graph_hold(g, r->values, change);
    for (int axis = 0; axis < r->rank; axis++) {
        graph_hold(g, r->levels[axis].offsets, change);
        graph_hold(g, r->levels[axis].present, change);
    }
}

static void hold_list(struct context *cx, const struct list *list, int change)
{
    for (int64_t i = 0; list->items && i < list->count; i++)
        value_hold_stored(cx, list->items[i], change);
    for (size_t i = 0; list->wholes && list->wholes[i]; i++)
        graph_hold(cx->graph, list->wholes[i], change);
    graph_hold(cx->graph, list->pieces.base, change);
    graph_hold(cx->graph, list->stacked, change);
}

void value_hold(struct context *cx, struct value value, int change)
{
    if (value.kind == VALUE_TENSOR)
        graph_hold(cx->graph, value.node, change);
    else if (value.kind == VALUE_RAGGED)
        hold_ragged(cx->graph, value.ragged, change);
    else if (value.kind == VALUE_SELECTIONS)
        hold_ragged(cx->graph, value.selections->lists.ragged, change);
    else if (value.kind == VALUE_LIST && count_hold(&value.list->holds, change))
        hold_list(cx, value.list, change);
    else if (value.kind == VALUE_RECORD && count_hold(&value.record->holds, change))
        for (size_t i = 0; i < value.record->count; i++)
            value_hold_stored(cx, value.record->fields[i].value, change);
}

void value_hold_stored(struct context *cx, struct value value, int change)
{
    const struct comparison *why = value.why;
    if (cx->is_check && change > 0 && why &&
        !(value_is_number(why->left) && value_is_number(why->right)))
        cx->first_collectable = cx->graph->nodes.count;
    value_hold(cx, value, change);
}

void value_collect(struct context *cx, size_t first)
{
    run_collect(cx->runner, first > cx->first_collectable ? first : cx->first_collectable);
}
