/* Conversion to tensors, and NumPy 2's promotion with weak numbers. */
#include "value/convert.h"

#include "tensor/dtypes.h"
#include "value/nested.h"
#include "value/number.h"
#include "value/pieces.h"
#include "value/record.h"
#include "value/tables.h"

/* The dtype of some weak numbers together. Start zeroed. */
struct census {
    enum value_kind highest;
    bool negative, beyond_signed;
};

static void count_number(struct census *census, struct value number)
{
    census->highest = number.kind > census->highest ? number.kind : census->highest;
    census->negative |= number.kind == VALUE_INTEGER && number.integer < 0;
    census->beyond_signed |= number.kind == VALUE_INTEGER && number.integer > INT64_MAX;
}

static enum dtype census_dtype(const struct census *census)
{
    if (census->highest == VALUE_INTEGER)
        return census->beyond_signed ? DTYPE_U64 : DTYPE_I64;
    return census->highest == VALUE_NONE ? DTYPE_F64
                                         : number_dtype((struct value){.kind = census->highest});
}

/* The shape that a list has if it is rectangular, going by its first items. */
static struct shape leading_shape(const struct list *list)
{
    struct shape shape = {0};
    while (list && shape.rank < RANK_MAX) {
        shape.extent[shape.rank++] = list->count;
        list = list->items && list->count > 0 && list->items[0].kind == VALUE_LIST
                   ? list->items[0].list
                   : NULL;
    }
    return shape;
}

static bool take_census(const struct list *list, const struct shape *shape, int axis,
                        struct census *census)
{
    if (!list->items || list->is_several || list->count != shape->extent[axis])
        return false;
    for (int64_t i = 0; i < list->count; i++) {
        struct value item = list->items[i];
        if (axis + 1 < shape->rank) {
            if (item.kind != VALUE_LIST || !take_census(item.list, shape, axis + 1, census))
                return false;
        } else if (value_is_number(item)) {
            count_number(census, item);
        } else {
            return false;
        }
    }
    return true;
}

/* Lists can share their items, so a small program can describe more than could be walked. */
static bool is_block(const struct list *list, struct shape *shape, struct census *census)
{
    *shape = leading_shape(list);
    return list->weight <= GRAPH_OPERATIONS_MAX && take_census(list, shape, 0, census);
}

bool convert_is_rectangular(const struct list *list)
{
    return is_block(list, &(struct shape){0}, &(struct census){0});
}

static bool encode_block(struct context *cx, const struct list *list, enum dtype dtype, char **at)
{
    for (int64_t i = 0; i < list->count; i++) {
        struct value item = list->items[i];
        if (item.kind == VALUE_LIST ? !encode_block(cx, item.list, dtype, at)
                                    : !number_encode(cx, item, dtype, *at))
            return false;
        *at += item.kind == VALUE_LIST ? 0 : dtype_size(dtype);
    }
    return true;
}

static struct node *block_node(struct context *cx, const struct list *list,
                               const struct shape *shape, enum dtype dtype)
{
    int64_t count = shape_count(shape);
    char *elements = arena_alloc(cx->arena, (size_t)count, dtype_size(dtype), cx->err),
         *at = elements;
    if (!elements || !encode_block(cx, list, dtype, &at))
        return NULL;
    return graph_source(cx->graph, graph_memory_source(cx->graph, dtype, count, elements), shape);
}

/* The items of a list as tensors of their common dtype, in the arena. */
static struct node **convert_items(struct context *cx, const struct list *list)
{
    size_t count = (size_t)list->count;
    if (!graph_spend(cx->graph, count))
        return NULL;
    struct node **parts = arena_alloc(cx->arena, count, sizeof *parts, cx->err);
    enum dtype dtype = DTYPE_BOOL;
    for (size_t i = 0; parts && i < count; i++) {
        struct value item;
        if (!list_item(cx, list, (int64_t)i, &item) || !(parts[i] = convert_to_tensor(cx, item)))
            return NULL;
        dtype = dtype_promote(dtype, parts[i]->dtype);
    }
    for (size_t i = 0; parts && i < count; i++)
        if (!(parts[i] = graph_cast(cx->graph, parts[i], dtype)))
            return NULL;
    return parts;
}

/* Side by side, many parts would be read an element at a time. So they are joined end to end, and
 * read as a transposed tensor is. */
struct node *convert_stack(struct context *cx, struct node **parts, size_t count, int axis)
{
    enum { MANY_PARTS = 1024 };
    struct layout layout = layout_contiguous(parts[0]->shape);
    if (!check_rank(cx, layout.shape.rank + 1))
        return NULL;
    int joined = count >= MANY_PARTS ? 0 : axis;
    layout_insert_axis(&layout, joined, 1, 0);
    for (size_t i = 0; i < count; i++)
        parts[i] = graph_view(cx->graph, parts[i], &layout);
    return graph_move_axis(cx->graph, graph_concat(cx->graph, parts, count, joined), joined, axis);
}

static struct node *list_node(struct context *cx, const struct list *list)
{
    if (list->stacked)
        return list->stacked;
    if (list->is_several) {
        error_set(cx->err, "the several results of one call do not make one tensor");
        error_hint(cx->err, "pick one with [0], or name them, as in `a, b = divmod(x, y)`");
        return NULL;
    }
    if (list->weight > GRAPH_OPERATIONS_MAX && !graph_spend(cx->graph, (size_t)list->weight))
        return NULL;
    if (ragged_is_needed(list)) {
        struct value value;
        return ragged_of_list(cx, list, &value) ? convert_to_tensor(cx, value) : NULL;
    }
    if (pieces_are_regular(list))
        return pieces_stack(cx->graph, list, 0);
    struct node **parts = tables_align_items(cx, &list) ? convert_items(cx, list) : NULL;
    if (parts && list->count == 0)
        return graph_broadcast(cx->graph, graph_number(cx->graph, DTYPE_F64, 0),
                               &(struct shape){.rank = 1});
    return parts ? convert_stack(cx, parts, (size_t)list->count, 0) : NULL;
}

/* `dtype` is DTYPE_COUNT to leave the choice to the value. */
static struct node *convert(struct context *cx, struct value value, enum dtype dtype)
{
    struct census census = {0};
    struct shape shape;
    if (value.kind == VALUE_TENSOR)
        return value.node;
    if (value.kind == VALUE_RAGGED)
        return ragged_as_tensor(cx, value.ragged);
    if (value_is_table(value))
        return table_as_matrix(cx, value.record);
    if (value_is_number(value)) {
        count_number(&census, value);
    } else if (value.kind != VALUE_LIST) {
        value_refuse(cx, value, "a tensor");
        return NULL;
    } else if (!is_block(value.list, &shape, &census)) {
        return list_node(cx, value.list);
    }
    /* Going down a kind is a cast, with a cast's events. */
    bool direct = dtype != DTYPE_COUNT && dtype != DTYPE_BOOL &&
                  number_fits((struct value){.kind = census.highest}, dtype);
    if (!direct && census.highest == VALUE_INTEGER && census.negative && census.beyond_signed) {
        error_set(cx->err, "these integers fit neither int64 nor uint64");
        error_hint(cx->err, "end one with .0 to make them floats");
        return NULL;
    }
    dtype = direct ? dtype : census_dtype(&census);
    return value.kind == VALUE_LIST ? block_node(cx, value.list, &shape, dtype)
                                    : number_node(cx, value, dtype);
}

struct node *convert_to_tensor(struct context *cx, struct value value)
{
    return convert(cx, value, DTYPE_COUNT);
}

bool convert_to_array(struct context *cx, struct value *value)
{
    if (value->kind == VALUE_LIST && ragged_is_needed(value->list))
        return ragged_of_list(cx, value->list, value);
    return value->kind == VALUE_RAGGED || value->kind == VALUE_TENSOR ||
           value_tensor(convert_to_tensor(cx, *value), value);
}

struct node *convert_to_dtype(struct context *cx, struct value value, enum dtype dtype)
{
    return graph_convert(cx->graph, convert(cx, value, dtype), dtype);
}

bool convert_to_operand(struct context *cx, struct value *value)
{
    return value_is_number(*value) || value_tensor(convert_to_tensor(cx, *value), value);
}

bool convert_promote(struct context *cx, struct value *values, int count, enum dtype *dtype)
{
    struct census weak = {0};
    enum dtype strong = DTYPE_BOOL;
    for (int i = 0; i < count; i++) {
        if (!convert_to_operand(cx, &values[i]))
            return false;
        if (values[i].kind != VALUE_TENSOR)
            count_number(&weak, values[i]);
        else if (values[i].node->dtype >= DTYPE_F16)
            strong = dtype_promote(strong, values[i].node->dtype);
    }
    /* Floats went first: int8 and uint8 each fit float16, though their common int16 does not. */
    for (int i = 0; i < count; i++)
        if (values[i].kind == VALUE_TENSOR)
            strong = dtype_promote(strong, values[i].node->dtype);
    /* A number matters only if it is of a higher kind than the tensors. */
    if (weak.highest == VALUE_COMPLEX && strong >= DTYPE_F16)
        *dtype = dtype_promote(strong, DTYPE_C64);
    else if ((weak.highest >= VALUE_REAL && strong < DTYPE_F16) ||
             (weak.highest == VALUE_INTEGER && strong == DTYPE_BOOL))
        *dtype = census_dtype(&weak);
    else
        *dtype = strong;
    return true;
}
