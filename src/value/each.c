/* The operands are lifted early, and the result is a new placeholder that goes along with the
 * first. A core computes all of its operand, so one that may have events is left to the loop. */
#include "value/each.h"

#include "array/select/indices.h"
#include "array/select/pick.h"
#include "graph/lift.h"
#include "value/read.h"
#include "value/subscript_dense.h"

/* Longer pieces each pay for a plan of their own, and need no offsets for all at once. */
enum { SELECTED_COUNT_MAX = 1 << 18 };

/* Computing more elements than this for each piece costs more than taking the pieces in turn. */
enum { PICKED_COUNT_MAX = 1 << 14 };

/* x for each row of the placeholder, which is the newest that it may depend on. */
static struct node *for_each_row(struct graph *g, struct node *x, const struct node *placeholder)
{
    struct node *rows = NULL;
    if (x && x->placeholder == placeholder) {
        if (graph_lift(g, x, &rows) && !rows)
            graph_ask_for(g, placeholder);
        return rows;
    }
    if (!x || x->shape->rank == RANK_MAX) {
        graph_ask_for(g, placeholder);
        return NULL;
    }
    struct layout repeated = layout_contiguous(x->shape);
    layout_insert_axis(&repeated, 0, graph_lifted_rows(placeholder), 0);
    return graph_view(g, x, &repeated);
}

static bool is_newer(const struct node *x, const struct node *placeholder)
{
    return x->placeholder && x->placeholder->id > placeholder->id;
}

bool each_make_selections(struct context *cx, const struct node *placeholder, struct value lists,
                          struct value *result)
{
    struct selections model = {placeholder, lists};
    if (lists.kind != VALUE_RAGGED)
        return graph_ask_for(cx->graph, placeholder);
    *result = (struct value){VALUE_SELECTIONS,
                             .selections = arena_copy(cx->arena, &model, sizeof model, cx->err)};
    return result->selections != NULL;
}

bool each_select(struct context *cx, struct node *x, const struct list *subscripts,
                 struct value *result, bool *done)
{
    struct graph *g = cx->graph;
    struct node *mask = subscripts->count == 1 && subscripts->items->kind == VALUE_TENSOR
                            ? subscripts->items->node
                            : NULL;
    *done = mask && mask->placeholder && mask->dtype == DTYPE_BOOL && x->shape->rank > 0 &&
            shape_equal(mask->shape, x->shape) && x->count <= SELECTED_COUNT_MAX &&
            !is_newer(x, mask->placeholder);
    if (!*done)
        return true;
    const struct node *placeholder = g->asked_for = mask->placeholder;
    struct value rows;
    struct ragged r;
    if (!value_tensor(for_each_row(g, vector_flat(g, x), placeholder), &rows))
        return false;
    if (rows.node->may_raise)
        return graph_ask_for(g, placeholder);
    return ragged_of(cx, rows, &r) && (mask = vector_flat(g, for_each_row(g, mask, placeholder))) &&
           ragged_keep(cx, &r, 1, mask) && ragged_value(cx, &r, &rows) &&
           each_make_selections(cx, placeholder, rows, result);
}

static const struct node *placeholder_of(struct value subscript)
{
    return subscript.kind == VALUE_TENSOR && dtype_is_integer(subscript.node->dtype)
               ? subscript.node->placeholder
               : NULL;
}

/* The one that the subscripts vary with, or NULL if they are not of this kind. */
static const struct node *find_placeholder(const struct node *x, const struct list *subscripts)
{
    const struct node *found = NULL;
    for (const struct value *each = subscripts->items; each < subscripts->items + subscripts->count;
         each++) {
        bool is_truth = each->kind == VALUE_BOOL ||
                        (each->kind == VALUE_TENSOR && each->node->dtype == DTYPE_BOOL);
        if (index_is_array(*each) || is_truth ||
            (found && placeholder_of(*each) && placeholder_of(*each) != found))
            return NULL;
        found = found ? found : placeholder_of(*each);
    }
    return found && !is_newer(x, found) && subscripts->count < RANK_MAX ? found : NULL;
}

/* Applies the other subscripts. Each that varies leaves its axis whole, and is put at that axis. */
static struct node *apply_others(struct context *cx, struct node *x, const struct list *subscripts,
                                 struct node **indices)
{
    static const struct value whole[3];
    struct value items[RANK_MAX];
    int skipped = x->shape->rank, axis = 0;
    for (int64_t i = 0; i < subscripts->count; i++) {
        items[i] = subscripts->items[i];
        skipped -= items[i].kind != VALUE_NONE && items[i].kind != VALUE_ELLIPSIS;
    }
    for (int64_t i = 0; i < subscripts->count && axis >= 0 && axis < RANK_MAX; i++) {
        if (placeholder_of(items[i])) {
            indices[axis] = items[i].node;
            items[i] = (struct value){VALUE_SLICE, .slice = whole};
        }
        axis += items[i].kind == VALUE_ELLIPSIS
                    ? skipped
                    : items[i].kind == VALUE_NONE || items[i].kind == VALUE_SLICE;
    }
    return subscript_tensor(cx, x, &(struct list){subscripts->count, .items = items});
}

/* Sets the step if the positions are evenly spaced. */
static bool find_spacing(const int64_t *positions, int64_t count, int64_t *step)
{
    *step = positions[1] - positions[0];
    for (int64_t i = 2; i < count; i++)
        if (positions[i] - positions[i - 1] != *step)
            return false;
    return true;
}

/* Positions that are evenly spaced, as those of a range are, need only a stride. */
static struct node *pick_rows(struct context *cx, struct node *x, struct node **indices,
                              const struct node *placeholder)
{
    struct graph *g = cx->graph;
    int64_t count = graph_lifted_rows(placeholder), step;
    bool varies = x->placeholder == placeholder, are_even = true;
    struct node *whole = varies ? for_each_row(g, x, placeholder) : x;
    struct picking picking = {.shape = {1, {count}}};
    if (!whole || !check_rank(cx, x->shape->rank + 1))
        return NULL;
    struct layout even = layout_contiguous(x->shape);
    int64_t stride = varies ? x->count : 0;
    for (int axis = x->shape->rank; axis-- > 0;) {
        if (!indices[axis])
            continue;
        struct node *lifted = vector_keep(cx, for_each_row(g, indices[axis], placeholder));
        const int64_t *positions =
            vector_force(cx, picking.positions[axis + varies] =
                                 indices_resolve(cx, lifted, axis, x->shape->extent[axis]));
        if (!positions)
            return NULL;
        are_even &= find_spacing(positions, count, &step);
        even.access.offset += positions[0] * even.access.stride[axis];
        stride += step * even.access.stride[axis];
        layout_remove_axis(&even, axis);
    }
    layout_insert_axis(&even, 0, count, stride);
    if (varies && !(picking.positions[0] = vector_iota(g, count)))
        return NULL;
    if (are_even)
        return graph_view(g, whole, &even);
    if (!whole->may_raise && whole->count / count <= PICKED_COUNT_MAX)
        return pick_points(cx, whole, &picking);
    graph_ask_for(g, placeholder);
    return NULL;
}

bool each_pick(struct context *cx, struct node *x, const struct list *subscripts,
               struct value *result, bool *done)
{
    const struct node *placeholder = find_placeholder(x, subscripts);
    struct node *indices[RANK_MAX] = {0};
    if (!(*done = placeholder != NULL))
        return true;
    cx->graph->asked_for = placeholder;
    if (!(x = apply_others(cx, x, subscripts, indices)))
        return false;
    if (x->count == 0)
        return graph_ask_for(cx->graph, placeholder);
    return value_tensor(
        graph_placeholder(cx->graph, pick_rows(cx, x, indices, placeholder), placeholder), result);
}
