/* Formulas are walked as trees, which a limit on their size keeps cheap and shallow. */
#include "array/select/leaves.h"

enum { FORMULA_NODES_MAX = 96 };

bool leaves_are_large(const struct context *cx, const struct node *x)
{
    return x->count > cx->runner->options.buffer_size / (int64_t)sizeof(float);
}

struct formula_survey {
    bool (*test)(const struct node *leaf); /* or NULL */
    struct node *found;                    /* a leaf for which it holds */
    int nodes;
};

/* False if the formula is long. */
static bool survey_formula(struct formula_survey *survey, struct node *x)
{
    if (++survey->nodes > FORMULA_NODES_MAX)
        return false;
    if (x->source || (x->kind != NODE_MAP && x->kind != NODE_VIEW)) {
        if (survey->test && survey->test(x))
            survey->found = x;
        return true;
    }
    for (size_t i = 0; i < x->input_count; i++)
        if (!survey_formula(survey, x->inputs[i]))
            return false;
    return true;
}

bool leaves_include(struct node *x, bool (*test)(const struct node *leaf))
{
    struct formula_survey survey = {.test = test};
    return survey_formula(&survey, x) && survey.found;
}

/* The elementwise node that x is, or views; or NULL. */
static struct node *map_under(struct node *x)
{
    while (x->kind == NODE_VIEW && !x->source)
        x = x->inputs[0];
    return x->kind == NODE_MAP && !x->source ? x : NULL;
}

/* An operand of the map under x, through the same views. */
static struct node *operand_of(struct graph *g, struct node *x, size_t index)
{
    return x->kind == NODE_MAP ? x->inputs[index]
                               : graph_view(g, operand_of(g, x->inputs[0], index), x->view);
}

static struct node *select_below(struct context *cx, struct node *x, leaf_selector *select,
                                 const void *selection)
{
    const struct node *map = x ? map_under(x) : NULL;
    if (!map)
        return x ? select(cx, x, selection) : NULL;
    struct node *operands[OP_OPERANDS_MAX] = {0};
    for (size_t i = 0; i < map->input_count; i++)
        if (!(operands[i] = select_below(cx, operand_of(cx->graph, x, i), select, selection)))
            return NULL;
    return graph_map(cx->graph, map->op, map->events, map->dtype, operands);
}

struct node *leaves_select(struct context *cx, struct node *x, leaf_selector *select,
                           const void *selection)
{
    return survey_formula(&(struct formula_survey){0}, x) ? select_below(cx, x, select, selection)
                                                          : select(cx, x, selection);
}
