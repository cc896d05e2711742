/* The body is evaluated for a placeholder, and each tensor of its result is lifted over a series of
 * pieces. */
#include "lang/at_once.h"

#include "array/select/pick.h"
#include "array/vector.h"
#include "base/sizes.h"
#include "graph/lift.h"
#include "tensor/dtypes.h"
#include "value/alias.h"
#include "value/convert.h"
#include "value/pieces.h"
#include "value/record.h"

enum { FIELDS_MAX = 16, SERIES_MAX = 2 };

/* What the body makes of a series. */
struct series_outcome {
    struct value model; /* the result for one piece */
    struct series series;
    struct choice chosen; /* among its pieces, by their places in the list */
    uint64_t trial;       /* see value/alias.h */
    bool is_evaluated;    /* the body did not ask for a piece's elements, and gave the model */
    int count;            /* of its tensors; 0 if the pieces must be taken one by one */
    struct node *stacked[FIELDS_MAX];
};

static struct value field_of(struct value model, size_t index)
{
    return model.kind == VALUE_RECORD                      ? model.record->fields[index].value
           : model.kind == VALUE_LIST && model.list->items ? model.list->items[index]
                                                           : model;
}

/* Where the body gives a view of something older, so does every item. */
static bool pass_alias(struct context *cx, const struct series_outcome *outcome, size_t index,
                       struct pieces *pieces)
{
    const struct alias *alias = field_of(outcome->model, index).alias;
    return !alias || alias->identity->birth > outcome->trial ||
           (pieces->alias = alias_blur(cx, alias));
}

/* Leaves the count 0 unless the model is a tensor, or has only a few tensors. */
static void list_tensors(struct series_outcome *outcome)
{
    struct value model = outcome->model;
    int64_t count = model.kind == VALUE_RECORD                      ? (int64_t)model.record->count
                    : model.kind == VALUE_LIST && model.list->items ? model.list->count
                                                                    : 1;
    for (int i = 0; i < count && count <= FIELDS_MAX; i++) {
        struct value field = field_of(model, (size_t)i);
        if (field.kind != VALUE_TENSOR || field.node->shape->rank == RANK_MAX)
            return;
        outcome->stacked[i] = field.node;
    }
    outcome->count = count <= FIELDS_MAX ? (int)count : 0;
}

/* Replaces the formula for `piece` by that for all rows, or by NULL if there is none. */
static bool stack_formula(struct graph *g, struct node **x, const struct node *piece,
                          struct node *rows)
{
    if (rows->shape->extent[0] == 1) {
        struct layout row = layout_contiguous((*x)->shape);
        layout_insert_axis(&row, 0, 1, 0);
        return (*x = graph_view(g, *x, &row)) != NULL;
    }
    if ((*x)->placeholder == piece)
        return graph_lift(g, *x, x);
    *x = NULL;
    return true;
}

static struct node *stack_chosen(struct context *cx, const struct list *list,
                                 const struct series_outcome *outcome)
{
    struct graph *g = cx->graph;
    struct choice chosen = outcome->chosen;
    struct node *rows = pieces_stack_series(g, &list->pieces, outcome->series, 0);
    if (chosen.count == outcome->series.count)
        return rows;
    struct node *places = vector_in_memory(g, DTYPE_I64, chosen.count, chosen.places);
    return pick_along(
        cx, rows, 0, graph_binary(g, OP_SUBTRACT, places, graph_integer(g, outcome->series.first)));
}

static bool evaluate_series(struct context *cx, const struct list *list, struct body body,
                            struct series_outcome *outcome)
{
    struct graph *g = cx->graph;
    struct choice chosen = outcome->chosen;
    struct value piece;
    struct node *rows = stack_chosen(cx, list, outcome);
    if (!rows ||
        !list_item(cx, list, chosen.places ? chosen.places[0] : outcome->series.first, &piece) ||
        (chosen.count > 1 && !value_tensor(graph_placeholder(g, rows, NULL), &piece)))
        return false;
    if (list->pieces.alias && piece.node->shape->rank > 0 &&
        !(piece.alias = alias_blur(cx, list->pieces.alias)))
        return false;
    size_t before = g->operations;
    uint64_t outer_trial = cx->trial;
    cx->trial = outcome->trial = ++cx->serial;
    cx->is_trial_refused = false;
    const struct node *asked_before = g->asked_for;
    bool evaluated = body.evaluate(body.context, piece, &outcome->model);
    bool was_asked = g->asked_for == piece.node, was_refused = cx->is_trial_refused;
    cx->trial = outer_trial;
    cx->is_trial_refused = false;
    if (was_asked)
        g->asked_for = asked_before;
    if (!evaluated)
        return was_asked || was_refused;
    outcome->is_evaluated = true;
    list_tensors(outcome);
    for (int i = 0; i < outcome->count; i++) {
        if (!stack_formula(g, &outcome->stacked[i], piece.node, rows))
            return false;
        if (!outcome->stacked[i])
            outcome->count = 0;
    }
    /* The limit on operations does not depend on the way in which a list is made. */
    int64_t made_later = outcome->model.kind == VALUE_TENSOR ? 0 : outcome->count;
    int64_t each = size_max((int64_t)g->operations - (int64_t)before - made_later, 0);
    return outcome->count == 0 || graph_spend(g, (size_t)(each * (chosen.count - 1)));
}

enum { NO_AXIS = -1, SEVERAL_AXES = -2 };

/* The one axis on which the rows of two tensors differ. */
static int differing_axis(const struct shape *a, const struct shape *b)
{
    int found = a->rank == b->rank ? NO_AXIS : SEVERAL_AXES;
    for (int axis = 1; axis < a->rank && axis < b->rank; axis++)
        if (a->extent[axis] != b->extent[axis])
            found = found == NO_AXIS ? axis - 1 : SEVERAL_AXES;
    return found;
}

/* Makes pieces of the rows of both. Leaves the base NULL if no rule gives their lengths. */
static bool join_series(struct graph *g, struct node **stacked, struct pieces *joined)
{
    const struct shape *head = stacked[0]->shape, *tail = stacked[1]->shape;
    int axis = differing_axis(head, tail);
    *joined = (struct pieces){.drops_axis = true, .length = 1};
    if (stacked[0]->dtype != stacked[1]->dtype || axis == SEVERAL_AXES)
        return true;
    if (axis == NO_AXIS)
        return (joined->base = graph_concat(g, stacked, 2, 0)) != NULL;
    int64_t length = head->extent[axis + 1], rest = tail->extent[axis + 1];
    if (rest < length && tail->extent[0] == 1)
        *joined = (struct pieces){.axis = axis, .length = length};
    else if (rest == length - 1)
        *joined = (struct pieces){.axis = axis, .length = rest, .longer = head->extent[0]};
    else
        return true;
    struct list rows[] = {pieces_of_rows(stacked[0]), pieces_of_rows(stacked[1])};
    struct node *parts[] = {pieces_concat(g, &rows[0], axis), pieces_concat(g, &rows[1], axis)};
    return (joined->base = graph_concat(g, parts, 2, axis)) != NULL;
}

/* The model, with the tensors of one piece. */
static bool make_item(struct context *cx, const struct series_outcome *outcome, int64_t row,
                      struct value *item)
{
    struct value model = outcome->model;
    size_t count = (size_t)outcome->count;
    struct record *record =
        model.kind == VALUE_RECORD ? record_create_like(cx, model.record, item) : NULL;
    struct list *list = model.kind == VALUE_LIST ? list_create(cx, count, item) : NULL;
    if (model.kind != VALUE_TENSOR && !record && !list)
        return false;
    if (list) {
        list->is_tuple = model.list->is_tuple;
        list->is_several = model.list->is_several;
        list->names = model.list->names;
    }
    for (size_t i = 0; i < count; i++) {
        struct list rows = pieces_of_rows(outcome->stacked[i]);
        struct value field;
        if (!pass_alias(cx, outcome, i, &rows.pieces) ||
            !list_item(cx, &rows, row, record || list ? &field : item) ||
            (record && !record_add(cx, record, model.record->fields[i].key, field)) ||
            (list && !list_append(cx, list, field)))
            return false;
    }
    return true;
}

/* Lists of tensors with one shape stack to their stacked tensors, side by side. Gives NULL without
 * an error for anything else. */
static bool stack_lists(struct context *cx, const struct series_outcome *outcome,
                        struct node **stacked)
{
    struct node *fields[FIELDS_MAX];
    enum dtype dtype = DTYPE_BOOL;
    *stacked = NULL;
    if (outcome->model.kind != VALUE_LIST || outcome->model.list->is_several ||
        outcome->stacked[0]->shape->rank == RANK_MAX)
        return true;
    for (int i = 0; i < outcome->count; i++) {
        if (!shape_equal(outcome->stacked[i]->shape, outcome->stacked[0]->shape))
            return true;
        dtype = dtype_promote(dtype, outcome->stacked[i]->dtype);
    }
    for (int i = 0; i < outcome->count; i++)
        if (!(fields[i] = graph_cast(cx->graph, outcome->stacked[i], dtype)))
            return false;
    return (*stacked = convert_stack(cx, fields, (size_t)outcome->count, 1)) != NULL;
}

static bool note_stacked(struct context *cx, const struct series_outcome *outcomes,
                         struct list *list)
{
    struct node *both[2] = {0};
    if (!stack_lists(cx, &outcomes[0], &both[0]) ||
        (outcomes[1].count > 0 && !stack_lists(cx, &outcomes[1], &both[1])))
        return false;
    if (outcomes[1].count == 0)
        list->stacked = both[0];
    else if (both[0] && both[1] && both[0]->dtype == both[1]->dtype &&
             differing_axis(both[0]->shape, both[1]->shape) == NO_AXIS)
        return (list->stacked = graph_concat(cx->graph, both, 2, 0)) != NULL;
    return true;
}

static bool make_items(struct context *cx, const struct series_outcome *outcomes, int64_t count,
                       struct value *result)
{
    struct list *list = list_create(cx, (size_t)count, result);
    if (!list ||
        !(list->wholes = arena_alloc(cx->arena, 2 * FIELDS_MAX + 1, sizeof *list->wholes, cx->err)))
        return false;
    if (!note_stacked(cx, outcomes, list))
        return false;
    for (struct node **whole = list->wholes; list->count < count; outcomes++) {
        for (int i = 0; i < outcomes->count; i++) {
            struct node *x = outcomes->stacked[i];
            *whole++ = x->kind == NODE_VIEW ? x->inputs[0] : x;
        }
        for (int64_t row = 0; row < outcomes->chosen.count; row++) {
            struct value item = {0};
            if (!make_item(cx, outcomes, row, &item) || !list_append(cx, list, item))
                return false;
        }
    }
    return true;
}

static bool has_many_pieces(const struct list *list)
{
    const struct pieces *pieces = &list->pieces;
    return pieces_follow_rule(list) && list->step == 0 && list->count >= PIECES_MANY &&
           list->count <= GRAPH_OPERATIONS_MAX && pieces->base->count > 0 && pieces->length > 0 &&
           pieces->base->shape->rank < RANK_MAX;
}

/* Starts an outcome for each series that has chosen pieces, and returns their number. */
static int find_series(const struct list *list, struct choice choice,
                       struct series_outcome *outcomes)
{
    const struct pieces *pieces = &list->pieces;
    int64_t head = pieces->longer > 0 ? pieces->longer
                                      : pieces->base->shape->extent[pieces->axis] / pieces->length;
    int64_t in_head = choice.places ? 0 : head;
    while (choice.places && in_head < choice.count && choice.places[in_head] < head)
        in_head++;
    int count = 0;
    if (in_head > 0)
        outcomes[count++] =
            (struct series_outcome){.series = {0, head}, .chosen = {choice.places, in_head}};
    if (in_head < choice.count)
        outcomes[count++] = (struct series_outcome){
            .series = {head, list->count - head},
            .chosen = {choice.places ? choice.places + in_head : NULL, choice.count - in_head}};
    return count;
}

/* A bool for each piece of the series. Gives NULL without an error if the loop must find them, or
 * must say what is wrong with the condition. */
static bool find_truths(struct graph *g, const struct series_outcome *outcome, struct node **truths)
{
    struct value model = outcome->model;
    struct shape shape = {1, {outcome->series.count}};
    *truths = NULL;
    if (outcome->is_evaluated && value_is_number(model) && model.kind <= VALUE_INTEGER)
        *truths = graph_broadcast(g, graph_number(g, DTYPE_BOOL, model.integer != 0), &shape);
    else if (outcome->count > 0 && model.kind == VALUE_TENSOR && model.node->shape->rank == 0 &&
             model.node->dtype < DTYPE_F16)
        *truths = graph_cast(g, outcome->stacked[0], DTYPE_BOOL);
    else
        return true;
    return *truths != NULL;
}

bool comprehension_choose(struct context *cx, const struct list *list, struct body condition,
                          struct choice *choice, bool *done)
{
    *done = false;
    if (!has_many_pieces(list))
        return true;
    struct series_outcome outcomes[SERIES_MAX];
    struct node *truths[SERIES_MAX];
    int series_count = find_series(list, *choice, outcomes);
    for (int i = 0; i < series_count; i++) {
        if (!evaluate_series(cx, list, condition, &outcomes[i]) ||
            !find_truths(cx->graph, &outcomes[i], &truths[i]))
            return false;
        if (!truths[i])
            return true;
    }
    int64_t *places = arena_alloc(cx->arena, (size_t)list->count, sizeof *places, cx->err);
    int64_t count = 0;
    for (int i = 0; i < series_count; i++) {
        const uint8_t *met = places ? vector_force(cx, truths[i]) : NULL;
        if (!met)
            return false;
        for (int64_t row = 0; row < outcomes[i].series.count; row++)
            if (met[row])
                places[count++] = outcomes[i].series.first + row;
    }
    *choice = (struct choice){places, count};
    *done = true;
    return true;
}

bool comprehension_at_once(struct context *cx, const struct list *list, struct choice choice,
                           struct body body, struct value *result, bool *done)
{
    *done = false;
    struct series_outcome outcomes[SERIES_MAX] = {0};
    bool are_many = has_many_pieces(list) && choice.count >= PIECES_MANY;
    int series_count = are_many ? find_series(list, choice, outcomes) : 0;
    if (series_count == 0)
        return true;
    bool are_tensors = true;
    for (int i = 0; i < series_count; i++) {
        struct series_outcome *each = &outcomes[i];
        if (!evaluate_series(cx, list, body, each))
            return false;
        if (each->count == 0)
            return true;
        are_tensors &= each->model.kind == VALUE_TENSOR;
    }
    *done = true;
    struct node *stacked[] = {outcomes[0].stacked[0], outcomes[1].stacked[0]};
    struct pieces results = pieces_of_rows(stacked[0]).pieces;
    if (are_tensors && series_count > 1 && !join_series(cx->graph, stacked, &results))
        return false;
    if (!are_tensors || !results.base)
        return make_items(cx, outcomes, choice.count, result);
    return graph_spend(cx->graph, (size_t)choice.count) && pass_alias(cx, outcomes, 0, &results) &&
           list_of_pieces(cx, &results, choice.count, result);
}
