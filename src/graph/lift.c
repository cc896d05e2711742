/* Nodes are numbered after their inputs, so one pass down the numbers finds a formula, and one pass
 * up makes it again. */
#include "graph/lift.h"

#include "graph/formula.h"

enum { SPARE_AXES = 5 }; /* the new one, the terms of a product, and the three of its stage */

struct lifting {
    struct graph *g;
    const struct node *placeholder;
    int64_t count;       /* of rows */
    struct node **nodes; /* by their numbers, from that of the placeholder on */
};

static bool varies(const struct lifting *l, const struct node *x)
{
    return x->placeholder == l->placeholder;
}

static struct node **place_of(const struct lifting *l, const struct node *x)
{
    return &l->nodes[x->id - l->placeholder->id];
}

/* A core can take the rows' lists one after another, if no pick depends on the row. */
static bool can_lift(const struct lifting *l, const struct node *x)
{
    if (x->shape->rank > RANK_MAX - SPARE_AXES || x->count > INT64_MAX / DTYPE_MAX_SIZE / l->count)
        return false;
    if (x->kind != NODE_CORE)
        return true;
    const enum batch_share *shares = core_descriptor_of(x->core->kind)->shares;
    return (shares[BATCH_VALUES] == SHARE_LIST || shares[BATCH_VALUES] == SHARE_LENGTH ||
            shares[BATCH_VALUES] == SHARE_WIDTH) &&
           (shares[BATCH_PICKS] == SHARE_NONE ||
            (shares[BATCH_PICKS] == SHARE_WHOLE && !varies(l, x->inputs[BATCH_PICKS])));
}

static struct shape with_rows(const struct shape *shape, int64_t count)
{
    struct layout layout = {.shape = *shape};
    layout_insert_axis(&layout, 0, count, 0);
    return layout.shape;
}

/* What is the same for every row is repeated, but for a product, which broadcasts by itself. */
static struct node *lifted_input(const struct lifting *l, const struct node *x, size_t index)
{
    struct node *input = x->inputs[index];
    struct shape shape = with_rows(input->shape, x->kind == NODE_PRODUCT ? 1 : l->count);
    return varies(l, input) ? *place_of(l, input) : graph_broadcast(l->g, input, &shape);
}

static struct node *repeat_offsets(const struct lifting *l, const struct node *offsets)
{
    const int64_t *once = offsets->source->memory, lists = offsets->count - 1;
    struct shape shape = {1, {l->count * lists + 1}};
    int64_t *all = arena_alloc(l->g->arena, (size_t)shape.extent[0], sizeof *all, l->g->err);
    for (int64_t row = 0; all && row < l->count; row++)
        for (int64_t list = 1; list <= lists; list++)
            all[row * lists + list] = row * once[lists] + once[list];
    return graph_source(l->g, graph_memory_source(l->g, DTYPE_I64, shape.extent[0], all), &shape);
}

static struct node *lift_core(const struct lifting *l, const struct node *x)
{
    const struct core_descriptor *descriptor = core_descriptor_of(x->core->kind);
    struct node *values = *place_of(l, x->inputs[BATCH_VALUES]);
    struct node *flat =
        graph_core(l->g, *x->core, graph_reshape(l->g, values, &(struct shape){1, {values->count}}),
                   descriptor->shares[BATCH_PICKS] == SHARE_NONE ? NULL : x->inputs[BATCH_PICKS],
                   descriptor->has_lists ? repeat_offsets(l, x->inputs[x->input_count - 1]) : NULL);
    return graph_reshape(l->g, flat, &(struct shape){2, {l->count, x->count}});
}

static struct node *lift_node(const struct lifting *l, const struct node *x, struct arena *scratch)
{
    if (x->kind == NODE_PLACEHOLDER)
        return x->inputs[0];
    if (x->kind == NODE_CORE)
        return lift_core(l, x);
    if (x->kind == NODE_VIEW) {
        struct layout view = *x->view;
        layout_insert_axis(&view, 0, l->count, x->inputs[0]->count);
        return graph_view(l->g, *place_of(l, x->inputs[0]), &view);
    }
    struct node **inputs = arena_alloc(scratch, x->input_count, sizeof *inputs, l->g->err);
    for (size_t i = 0; i < x->input_count; i++)
        if (!inputs || !(inputs[i] = lifted_input(l, x, i)))
            return NULL;
    struct shape shape = with_rows(x->shape, l->count);
    if (x->kind == NODE_MAP)
        return graph_map(l->g, x->op, x->events, x->dtype, inputs);
    if (x->kind == NODE_CONCAT)
        return graph_concat(l->g, inputs, x->input_count, x->axis + 1);
    return x->kind == NODE_PRODUCT
               ? graph_product(l->g, inputs[0], inputs[1], x->terms, &shape, x->dtype)
               : graph_fold_runs(l->g, x->reducer, inputs[0], x->row, &shape);
}

/* False if a node cannot be lifted. */
static bool find_nodes(const struct lifting *l, struct node *formula)
{
    *place_of(l, formula) = formula;
    for (struct node **at = place_of(l, formula); at > l->nodes; at--) {
        if (*at && !can_lift(l, *at))
            return false;
        for (size_t i = 0; *at && i < (*at)->input_count; i++)
            if (varies(l, (*at)->inputs[i]))
                *place_of(l, (*at)->inputs[i]) = (*at)->inputs[i];
    }
    return true;
}

bool graph_lift(struct graph *g, struct node *formula, struct node **lifted)
{
    struct arena scratch = {.budget = g->arena->budget};
    size_t last = formula->id - formula->placeholder->id;
    struct lifting l = {g, formula->placeholder, graph_lifted_rows(formula->placeholder),
                        arena_alloc(&scratch, last + 1, sizeof formula, g->err)};
    bool sound = l.nodes != NULL;
    *lifted = NULL;
    if (sound && find_nodes(&l, formula)) {
        l.nodes[0] = l.placeholder->inputs[0];
        for (size_t i = 1; sound && i <= last; i++)
            sound = !l.nodes[i] || (l.nodes[i] = lift_node(&l, l.nodes[i], &scratch));
        *lifted = l.nodes[last];
    }
    arena_release(&scratch);
    return sound;
}
