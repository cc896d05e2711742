/* Broadcasting ragged tensors, one axis at a time from the outside. */
#include "lang/ragged/align.h"

#include <inttypes.h>

#include "lang/convert.h"

static bool check_lengths(struct context *cx, const struct ragged *a, const struct ragged *b,
                          int axis)
{
    const struct level *left = &a->levels[axis], *right = &b->levels[axis];
    int64_t list = 0, lists = ragged_lists(a, axis);
    if (left->offsets == right->offsets && left->length == right->length)
        return true;
    while (list < lists && level_list_length(left, list) == level_list_length(right, list))
        list++;
    if (list == lists && (lists > 0 || left->length == right->length ||
                          left->length == LENGTH_VARIES || right->length == LENGTH_VARIES))
        return true;
    if (axis == 0 || lists == 0)
        return error_set(cx->err, "the lengths %" PRId64 " and %" PRId64 " of axis %d differ",
                         left->length, right->length, axis);
    return error_set(cx->err,
                     "the lists differ in length on axis %d: list %" PRId64 " has %" PRId64
                     " and %" PRId64 " entries",
                     axis, list, level_list_length(left, list), level_list_length(right, list));
}

static bool stretch(struct context *cx, struct ragged *r, struct ragged *model, int axis)
{
    struct graph *g = cx->graph;
    struct level *level = &r->levels[axis];
    struct node *offsets = ragged_offsets(cx, model, axis);
    if (!offsets)
        return false;
    if (axis + 1 < r->rank || level->count != ragged_lists(r, axis)) {
        struct node *starts = offsets_starts(g, ragged_offsets(cx, r, axis));
        return ragged_take(cx, r, axis, vector_repeat(g, starts, offsets), offsets,
                           model->levels[axis].length, false);
    }
    struct node *present = level->present;
    *level = model->levels[axis];
    level->present = present ? vector_repeat(g, present, offsets) : NULL;
    return (!present || level->present) && (r->values = vector_repeat(g, r->values, offsets));
}

bool ragged_align_lists(struct context *cx, struct ragged *arrays, int count, int axis,
                        bool stretches)
{
    struct ragged *model = arrays;
    for (int i = 1; i < count; i++)
        if (model->levels[axis].length != LENGTH_VARIES &&
            (model->levels[axis].length == 1 || arrays[i].levels[axis].length == LENGTH_VARIES))
            model = &arrays[i];
    for (struct ragged *r = arrays; r < arrays + count; r++) {
        struct level *level = &r->levels[axis];
        if (stretches && level->length == 1 && model->levels[axis].length != 1) {
            if (!stretch(cx, r, model, axis))
                return false;
        } else if (!(r < model ? check_lengths(cx, r, model, axis)
                               : check_lengths(cx, model, r, axis))) {
            return false;
        }
        level->offsets = model->levels[axis].offsets;
        level->length = model->levels[axis].length;
    }
    return true;
}

bool ragged_align(struct context *cx, struct ragged *arrays, int count, int rank, bool stretches)
{
    for (int axis = 0; axis < rank; axis++) {
        struct node *present = NULL;
        if (!ragged_align_lists(cx, arrays, count, axis, stretches))
            return false;
        for (int i = 0; i < count; i++)
            if (!vector_both(cx->graph, present, arrays[i].levels[axis].present, &present))
                return false;
        for (int i = 0; i < count; i++) {
            if (!ragged_hide(cx, &arrays[i], axis, present))
                return false;
            arrays[i].levels[axis].present = present;
        }
    }
    return true;
}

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
        *operands[i] =
            (struct value){VALUE_TENSOR, same ? operands[i]->why : NULL, .node = arrays[i].values};
        presents[operands[i] - call->arguments] = ragged_last(&arrays[i])->present;
    }
    if (chooses && !choose_present(call, presents, &ragged_last(arrays)->present))
        return false;
    cx->graph->guard = ragged_last(arrays)->present;
    bool ran = run(call, result);
    cx->graph->guard = NULL;
    return ran && restore(cx, arrays[0], result);
}
