/* Joining tensors along an axis. */
#include "library/call/arguments.h"
#include "tensor/dtypes.h"
#include "value/nested.h"
#include "value/pieces.h"
#include "value/tables.h"

/* Floats come first, as in np.result_type: float16 holds both int8 and uint8, but not the int16
 * that those two would give. */
static enum dtype common_dtype(struct node *const *parts, size_t count)
{
    enum dtype dtype = DTYPE_BOOL;
    for (size_t i = 0; i < count; i++)
        if (parts[i]->dtype >= DTYPE_F16)
            dtype = dtype_promote(dtype, parts[i]->dtype);
    for (size_t i = 0; i < count; i++)
        dtype = dtype_promote(dtype, parts[i]->dtype);
    return dtype;
}

static bool read_list(struct call *call, const struct list **list)
{
    struct value given = call->arguments[0];
    if (given.kind == VALUE_LIST && given.list->stacked)
        value_tensor(given.list->stacked, &given);
    return list_from(call->cx, given, list) &&
           ((*list)->count > 0 ||
            error_set(call->cx->err, "%s needs at least one tensor", call->entry->name.text));
}

static struct node **read_parts(struct call *call, const struct list *list)
{
    struct context *cx = call->cx;
    size_t count = (size_t)list->count;
    struct node **parts =
        graph_spend(call->g, count) ? arena_alloc(cx->arena, count, sizeof *parts, cx->err) : NULL;
    if (!parts)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        struct value item;
        if (!list_item(cx, list, (int64_t)i, &item) || !(parts[i] = convert_to_tensor(cx, item)))
            return NULL;
    }
    enum dtype dtype = common_dtype(parts, count);
    for (size_t i = 0; i < count; i++)
        if (!(parts[i] = graph_cast(call->g, parts[i], dtype)))
            return NULL;
    return parts;
}

/* The shapes must be equal but for `free_axis`, which may be -1. */
static bool check_parts(struct call *call, struct node **parts, size_t count, int free_axis)
{
    for (size_t i = 1; i < count; i++) {
        struct shape shape = *parts[i]->shape;
        if (free_axis >= 0)
            shape.extent[free_axis] = parts[0]->shape->extent[free_axis];
        if (!shape_equal(&shape, parts[0]->shape))
            return error_set(call->cx->err, "cannot %s shapes %s and %s (items 0 and %zu)",
                             call->entry->name.text, shape_text(parts[0]->shape).text,
                             shape_text(parts[i]->shape).text, i);
    }
    return true;
}

static bool has_ragged_item(struct value list)
{
    for (int64_t i = 0; list.kind == VALUE_LIST && list.list->items && i < list.list->count; i++) {
        struct value item = list.list->items[i];
        if (item.kind == VALUE_RAGGED || (item.kind == VALUE_LIST && ragged_is_needed(item.list)))
            return true;
    }
    return false;
}

static bool concat_ragged(struct call *call, struct value *result)
{
    int64_t axis = 1;
    if (!argument_is_none(call, 1) && !argument_integer(call, 1, &axis))
        return false;
    if (!ragged_concat(call->cx, call->arguments[0].list, result))
        return false;
    int rank = result->kind == VALUE_RAGGED ? result->ragged->rank : result->node->shape->rank;
    if (axis == 0 || axis == -rank)
        return true;
    error_set(call->cx->err, "ragged tensors are joined only along axis 0");
    return error_hint(call->cx->err, "make them dense(x, fill=0) first");
}

/* Leaves `joined` NULL unless the pieces, joined, are a view of their base. */
static bool concat_pieces(struct call *call, const struct list *list, struct node **joined)
{
    int rank = pieces_layout(&list->pieces, 0).shape.rank, axis = 0;
    bool flattens = argument_is_none(call, 1);
    if (rank == 0 || list->pieces.base->count == 0)
        return true;
    if (!flattens && !argument_axis(call, 1, rank, &axis))
        return false;
    if (pieces_make_base(list, axis))
        *joined = list->pieces.base;
    else if (!pieces_are_regular(list))
        return true;
    else
        *joined = pieces_concat(call->g, list, axis);
    return (*joined = flattens ? vector_flat(call->g, *joined) : *joined) != NULL;
}

/* Tables that are joined side by side, or end to end as vectors, do not meet. */
static bool align_tables(struct call *call, const struct list **list)
{
    int64_t axis = 1;
    if (!argument_is_none(call, 1) && !argument_integer(call, 1, &axis))
        return false;
    return axis == 1 || axis == -1 || tables_align_items(call->cx, list);
}

static bool call_concat(struct call *call, struct value *result)
{
    const struct list *list;
    struct node *joined = NULL;
    if (has_ragged_item(call->arguments[0]))
        return concat_ragged(call, result);
    if (!read_list(call, &list) || (!list->items && !concat_pieces(call, list, &joined)))
        return false;
    if (joined)
        return value_tensor(joined, result);
    if (!align_tables(call, &list))
        return false;
    size_t count = (size_t)list->count;
    int axis = 0;
    struct node **parts = read_parts(call, list);
    for (size_t i = 0; parts && i < count && argument_is_none(call, 1); i++)
        if (!(parts[i] = vector_flat(call->g, parts[i])))
            return false;
    if (parts && parts[0]->shape->rank == 0) {
        error_set(call->cx->err, "cannot concat scalars");
        return error_hint(call->cx->err, "stack(...) makes a vector of them");
    }
    return parts &&
           (argument_is_none(call, 1) || argument_axis(call, 1, parts[0]->shape->rank, &axis)) &&
           check_parts(call, parts, count, axis) &&
           value_tensor(graph_concat(call->g, parts, count, axis), result);
}

static bool call_stack(struct call *call, struct value *result)
{
    const struct list *list;
    int axis;
    if (!read_list(call, &list) || !tables_align_items(call->cx, &list))
        return false;
    if (pieces_are_regular(list))
        return argument_axis(call, 1, pieces_layout(&list->pieces, 0).shape.rank + 1, &axis) &&
               value_tensor(pieces_stack(call->g, list, axis), result);
    size_t count = (size_t)list->count;
    struct node **parts = read_parts(call, list);
    return parts && argument_axis(call, 1, parts[0]->shape->rank + 1, &axis) &&
           check_parts(call, parts, count, -1) &&
           value_tensor(convert_stack(call->cx, parts, count, axis), result);
}

static const struct function rows[] = {
    {"concat concatenate cat", "tensors, axis=0", call_concat, 0,
     "Join along an axis that they have; with None, end to end as vectors.",
     "concat([[1, 2], [3]])", "[1,2,3]", TRAIT_BY_KEY},
    {"stack", "tensors, axis=0", call_stack, 0, "Join along a new axis.",
     "stack([[1, 2], [3, 4]], axis=1)", "[[1,3],[2,4]]", TRAIT_BY_KEY},
};

const struct function_group join_functions = FUNCTION_GROUP("Joins", rows, TRAIT_MOVES);
