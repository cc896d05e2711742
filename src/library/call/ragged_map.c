/* The arguments are aligned, and their structure is put back on the result. */
#include "library/call/ragged_map.h"

#include "array/ragged/align.h"
#include "value/convert.h"
#include "value/ragged.h"

static bool refuse_ranks(struct context *cx, int a, int b)
{
    error_set(cx->err,
              "beside a ragged tensor or missing values, an operand must be a scalar or have the "
              "same rank, and the ranks are %d and %d",
              a, b);
    return error_hint(cx->err, "to give each list one value of w, write w[:, None], or "
                               "keepdims=true in the reduction that made it");
}

static bool restore(struct context *cx, struct ragged r, struct value *result)
{
    if (result->kind == VALUE_LIST) {
        for (int64_t i = 0; i < result->list->count; i++)
            if (!restore(cx, r, &result->list->items[i]))
                return false;
        return true;
    }
    const struct comparison *why = result->why;
    r.values = graph_broadcast(cx->graph, result->node, r.values->shape);
    if (!r.values || !ragged_value(cx, &r, result))
        return false;
    if (!why || result->kind != VALUE_RAGGED)
        return true;
    struct comparison placed = *why;
    placed.ragged = result->ragged;
    return (result->why = arena_copy(cx->arena, &placed, sizeof placed, cx->err)) != NULL;
}

/* `where` is missing only if its condition is, or the value that it chooses. */
static bool choose_present(struct call *call, struct node **presents, struct node **present)
{
    struct graph *g = call->g;
    *present = presents[0];
    if (!presents[1] && !presents[2])
        return true;
    struct node *condition = graph_truth(g, convert_to_tensor(call->cx, call->arguments[0]));
    struct node *always = graph_number(g, DTYPE_BOOL, true);
    struct node *chosen = graph_select(g, condition, presents[1] ? presents[1] : always,
                                       presents[2] ? presents[2] : always);
    return chosen && vector_both(g, presents[0], chosen, present);
}

bool ragged_map(struct call *call, bool (*run)(struct call *call, struct value *result),
                struct value *result)
{
    struct context *cx = call->cx;
    struct ragged arrays[PARAMETERS_MAX];
    struct value *operands[PARAMETERS_MAX];
    int count = 0;
    for (struct value *x = call->arguments; x < call->arguments + call->count; x++) {
        if (x->kind != VALUE_RAGGED && (x->kind != VALUE_TENSOR || x->node->shape->rank == 0))
            continue;
        if (!ragged_of(cx, *x, &arrays[count]))
            return false;
        if (arrays[count].rank != arrays[0].rank)
            return refuse_ranks(cx, arrays[0].rank, arrays[count].rank);
        operands[count++] = x;
    }
    if (count == 0)
        return run(call, result);
    bool chooses = strcmp(call->function->names, "where") == 0;
    int rank = arrays[0].rank;
    if (!ragged_align(cx, arrays, count, rank - chooses, true) ||
        (chooses && !ragged_align_lists(cx, arrays, count, rank - 1, true)))
        return false;
    struct node *presents[PARAMETERS_MAX] = {0};
    for (int i = 0; i < count; i++) {
        bool same =
            operands[i]->kind == VALUE_RAGGED && operands[i]->ragged->values == arrays[i].values;
        *operands[i] = (struct value){VALUE_TENSOR, .why = same ? operands[i]->why : NULL,
                                      .node = arrays[i].values};
        presents[operands[i] - call->arguments] = ragged_last(&arrays[i])->present;
    }
    if (chooses && !choose_present(call, presents, &ragged_last(arrays)->present))
        return false;
    cx->graph->guard = ragged_last(arrays)->present;
    bool ran = run(call, result);
    cx->graph->guard = NULL;
    return ran && restore(cx, arrays[0], result);
}
