/* One pass collects the nodes and counts their uses, and one pass up weighs them. */
#include "plan/usage.h"

#include <stdlib.h>

#include "graph/holds.h"

enum {
    LONG_WEIGHT = 8, /* of an operation that OP_IS_LONG */
    /* Of an input other than the heaviest. Most of what they weigh is often the same nodes. */
    SIDE_WEIGHT_MAX = 8
};

static const float weight_max = 1e12F;

static bool meet(struct usage_survey *survey, struct arena *arena, struct node *node,
                 struct error *err)
{
    if (node->usage)
        return true;
    struct node **nodes = arena_grow(arena, survey->nodes, survey->count, sizeof node, err);
    if (!nodes)
        return false;
    survey->nodes = nodes;
    nodes[survey->count++] = node;
    return (node->usage = arena_alloc(arena, 1, sizeof *node->usage, err)) != NULL;
}

static size_t computed_inputs(const struct node *node)
{
    return node->source ? 0 : node->input_count;
}

static int by_number(const void *a, const void *b)
{
    size_t left = (*(struct node *const *)a)->id, right = (*(struct node *const *)b)->id;
    return (left > right) - (left < right);
}

/* What is broadcast is computed once, or for each row while that is in the cache. */
static float weigh_view(const struct node *view, const struct plan_options *options)
{
    const struct node *input = view->inputs[0];
    if (view->count <= input->count)
        return input->usage->weight;
    bool is_in_row = input->row.length > 0 && input->row.length <= options->row_limit;
    return is_in_row ? input->usage->weight * (float)input->count / (float)view->count : 0;
}

static float weigh_map(const struct node *map)
{
    float heaviest = 0, sides = 0;
    for (size_t i = 0; i < map->input_count; i++) {
        float weight =
            i > 0 && map->inputs[i] == map->inputs[0] ? 0 : map->inputs[i]->usage->weight;
        sides += fminf(fminf(weight, heaviest), SIDE_WEIGHT_MAX);
        heaviest = fmaxf(weight, heaviest);
    }
    return heaviest + sides + (OP_IS_LONG(map->op) ? LONG_WEIGHT : 1);
}

static float weigh(const struct node *node, const struct plan_options *options)
{
    switch (node->source ? NODE_SOURCE : node->kind) {
    case NODE_CONSTANT:
        return 0;
    case NODE_VIEW:
        return weigh_view(node, options);
    case NODE_MAP:
        return weigh_map(node);
    case NODE_REDUCE:
        return fminf((node->inputs[0]->usage->weight + 1) * (float)node->row.length, weight_max);
    default:
        return LOAD_WEIGHT;
    }
}

/* Whoever holds a root gets its elements now. */
static bool is_live(const struct node *node)
{
    const struct usage *usage = node->usage;
    bool is_named = node->holds > 0 || (node->original && node->original->holds > 0);
    return (is_named && !usage->is_root) || node->held_users > usage->held_users;
}

bool usage_survey(struct usage_survey *survey, struct arena *arena,
                  const struct plan_options *options, const struct root *roots, size_t count,
                  bool is_last, struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        if (!meet(survey, arena, roots[i].node, err))
            return false;
        roots[i].node->usage->is_root = true;
    }
    for (size_t i = 0; i < survey->count; i++) {
        const struct node *node = survey->nodes[i];
        for (size_t j = 0; j < computed_inputs(node); j++) {
            if (!meet(survey, arena, node->inputs[j], err))
                return false;
            node->inputs[j]->usage->held_users += node_is_held(node);
        }
    }
    if (survey->count > 1)
        qsort(survey->nodes, survey->count, sizeof(struct node *), by_number);
    for (size_t i = 0; i < survey->count; i++) {
        struct node *node = survey->nodes[i];
        node->usage->weight = weigh(node, options);
        node->usage->is_live = !is_last && is_live(node);
        if (!node->usage->is_root)
            usage_base(node)->usage->is_live |= node->usage->is_live;
        for (size_t j = 0; node->kind != NODE_VIEW && j < computed_inputs(node); j++)
            usage_base(node->inputs[j])->usage->pending++;
    }
    for (size_t i = 0; i < count; i++)
        usage_base(roots[i].node)->usage->pending += roots[i].sink != NULL;
    return true;
}

void usage_take_inputs(const struct node *node)
{
    for (size_t i = 0; !node->usage->is_taken && i < node->input_count; i++)
        usage_take_one(node->inputs[i]);
    node->usage->is_taken = true;
}

/* The survey's own list makes room for them. */
void usage_end(struct usage_survey *survey, struct plan *plan)
{
    plan->computed = survey->nodes;
    for (size_t i = 0; i < survey->count; i++) {
        struct node *node = survey->nodes[i];
        if (node->usage && node->usage->times > 0)
            plan->computed[plan->computed_count++] = node;
        node->usage = NULL;
    }
}
