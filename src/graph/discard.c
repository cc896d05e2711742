/* A node's *demand* is a bool for each element: whether a result depends on it. Demands are found
 * from the results down, and the graph is then made again with a guard on each operation that is
 * not in demand everywhere. This happens once for a whole plan, so it is linear in the program.
 *
 * A demand is computed from *quiet* copies of the conditions, which have no events. The guarded
 * conditions might themselves depend on it. */
#include "graph/discard.h"

#include <stdlib.h>

#include "graph/events.h"
#include "graph/formula.h"
#include "graph/preimage.h"

struct demand_entry {
    struct node *node;
    bool is_whole;       /* all of it is in demand */
    bool in_condition;   /* some demand is computed from it */
    struct node *demand; /* unless it is whole */
    struct node *quiet, *guarded;
};

struct sweep {
    struct graph *g;
    struct arena arena;
    struct table index;
    struct demand_entry **entries; /* of the nodes that matter, by rising number */
    size_t count;
};

static bool is_for(const void *entry, const void *node)
{
    return ((const struct demand_entry *)entry)->node == node;
}

static struct demand_entry *find(const struct sweep *s, const struct node *node)
{
    return table_find(&s->index, table_hash(node->id, NULL, 0), is_for, node);
}

static bool add(struct sweep *s, struct node *node)
{
    if (node->source || !(node->may_raise || node->discards) || find(s, node))
        return true;
    struct error *err = s->g->err;
    struct demand_entry *entry =
        arena_copy(&s->arena, &(struct demand_entry){.node = node}, sizeof *entry, err);
    s->entries = arena_grow(&s->arena, s->entries, s->count, sizeof(struct demand_entry *), err);
    if (!entry || !s->entries)
        return false;
    s->entries[s->count++] = entry;
    return table_add(&s->index, &s->arena, table_hash(node->id, NULL, 0), entry, err);
}

static int by_number(const void *a, const void *b)
{
    size_t left = (*(struct demand_entry *const *)a)->node->id;
    size_t right = (*(struct demand_entry *const *)b)->node->id;
    return (left > right) - (left < right);
}

static bool collect(struct sweep *s, struct node *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!add(s, nodes[i]))
            return false;
    for (size_t i = 0; i < s->count; i++)
        s->entries[i]->is_whole = true;
    for (size_t i = 0; i < s->count; i++)
        for (size_t j = 0; j < s->entries[i]->node->input_count; j++)
            if (!add(s, s->entries[i]->node->inputs[j]))
                return false;
    if (s->count > 0)
        qsort(s->entries, s->count, sizeof(struct demand_entry *), by_number);
    return true;
}

/* Marks what is whole whatever the conditions say, and what those are computed from. */
static void classify(const struct sweep *s, const struct demand_entry *entry)
{
    const struct node *x = entry->node;
    for (size_t i = 0; i < x->input_count; i++) {
        struct demand_entry *input = find(s, x->inputs[i]);
        if (!input)
            continue;
        input->is_whole |= node_kind_is_core(x->kind) || (entry->is_whole && !node_is_choice(x, i));
        input->in_condition |= entry->in_condition || (node_is_choice(x, 0) && i == 2);
    }
}

enum copy { QUIET, GUARDED };

static struct node *copy_of(const struct sweep *s, struct node *node, enum copy which)
{
    const struct demand_entry *entry = find(s, node);
    return !entry ? node : which == QUIET ? entry->quiet : entry->guarded;
}

/* The demand for each element of a reduction's input, whose folded axes come last. */
static struct node *spread(struct graph *g, const struct node *fold, struct node *demand)
{
    struct layout layout = layout_contiguous(fold->inputs[0]->shape);
    for (int axis = 0; axis < layout.shape.rank; axis++)
        layout.access.stride[axis] /= fold->row.length;
    return graph_view(g, demand, &layout);
}

static struct node *make_copy(struct sweep *s, const struct demand_entry *entry, enum copy which)
{
    struct graph *g = s->g;
    struct node model = *entry->node;
    if (entry->is_whole && !model.discards)
        return entry->node;
    size_t count = model.input_count;
    if (!(model.inputs = arena_alloc(&s->arena, count, sizeof(struct node *), g->err)))
        return NULL;
    for (size_t i = 0; i < count; i++)
        model.inputs[i] = copy_of(s, entry->node->inputs[i], which);
    if (which == GUARDED && !entry->is_whole && events_arise(&model))
        model.inputs[count - 1] = events_guard(
            g, &model, model.kind == NODE_MAP ? entry->demand : spread(g, &model, entry->demand));
    bool is_quiet = which == QUIET || (model.kind == NODE_MAP && model.events == EVENTS_IGNORED);
    return graph_rebuild(g, &model, is_quiet ? EVENTS_IGNORED : EVENTS_COUNT, model.inputs);
}

static bool negates(const struct node *a, const struct node *b)
{
    return a->kind == NODE_MAP && a->op == OP_INVERT && a->inputs[0] == b;
}

/* `more` may have failed. */
static bool add_demand(struct graph *g, struct demand_entry *entry, struct node *more)
{
    struct node *before = entry->demand;
    if (!more)
        return false;
    entry->is_whole = (more->kind == NODE_CONSTANT && more->constant[0]) ||
                      (before && (negates(before, more) || negates(more, before)));
    entry->demand = !before || before == more ? more : graph_binary(g, OP_OR, before, more);
    return entry->demand != NULL;
}

/* Where a node that is not whole, or that chooses, needs an input. A part of a join begins at
 * `start`. */
static struct node *demand_on(const struct sweep *s, const struct demand_entry *entry, size_t input,
                              int64_t start)
{
    struct graph *g = s->g;
    const struct node *x = entry->node;
    if (x->kind == NODE_VIEW)
        return graph_preimage(g, x, entry->demand);
    if (x->kind == NODE_REDUCE)
        return spread(g, x, entry->demand);
    if (x->kind == NODE_CONCAT)
        return graph_slice(g, entry->demand, x->axis, start,
                           x->inputs[input]->shape->extent[x->axis], 1);
    if (!node_is_choice(x, input))
        return entry->demand;
    struct node *condition = copy_of(s, x->inputs[2], QUIET);
    struct node *chosen = input == 0 ? condition : graph_unary(g, OP_INVERT, condition);
    return entry->is_whole ? chosen : graph_binary(g, OP_AND, entry->demand, chosen);
}

static bool pass_demand(const struct sweep *s, const struct demand_entry *entry)
{
    const struct node *x = entry->node;
    int64_t start = 0;
    for (size_t i = 0; i < x->input_count; i++) {
        struct demand_entry *input = find(s, x->inputs[i]);
        if (input && entry->is_whole && !node_is_choice(x, i))
            input->is_whole = true;
        if (input && !input->is_whole && !add_demand(s->g, input, demand_on(s, entry, i, start)))
            return false;
        start += x->kind == NODE_CONCAT ? x->inputs[i]->shape->extent[x->axis] : 0;
    }
    return true;
}

static bool rewrite(struct sweep *s)
{
    struct demand_entry **entries = s->entries;
    for (size_t i = s->count; i-- > 0;)
        classify(s, entries[i]);
    for (size_t i = 0; i < s->count; i++)
        if (entries[i]->in_condition && !(entries[i]->quiet = make_copy(s, entries[i], QUIET)))
            return false;
    for (size_t i = s->count; i-- > 0;)
        if (!pass_demand(s, entries[i]))
            return false;
    for (size_t i = 0; i < s->count; i++) {
        struct demand_entry *entry = entries[i];
        if (!(entry->guarded = make_copy(s, entry, GUARDED)))
            return false;
        if (entry->is_whole && entry->guarded != entry->node)
            entry->guarded->original = entry->node;
    }
    return true;
}

bool graph_discard_events(struct graph *g, struct node **nodes, size_t count)
{
    bool discards = false;
    for (size_t i = 0; i < count; i++)
        discards |= nodes[i]->discards;
    if (!discards)
        return true;
    struct sweep s = {g, .arena.budget = g->arena->budget};
    struct node *guard = g->guard;
    g->guard = NULL;
    bool rewritten = collect(&s, nodes, count) && rewrite(&s);
    for (size_t i = 0; rewritten && i < count; i++)
        nodes[i] = copy_of(&s, nodes[i], GUARDED);
    g->guard = guard;
    arena_release(&s.arena);
    return rewritten;
}
