/* An update is a formula where that is simple and no loop repeats it, so that it streams. Otherwise
 * the elements are written in place (see run/writable.h), at the cost of what is written. */
#include "value/update.h"

#include <string.h>

#include "array/vector.h"
#include "run/writable.h"
#include "tensor/dtypes.h"
#include "tensor/strided.h"
#include "value/convert.h"
#include "value/loop.h"
#include "value/number.h"
#include "value/quick.h"
#include "value/subscript_dense.h"

enum { FORMULA_DEPTH_MAX = 32 }; /* of a tensor that an update may still wrap in a join */

static bool finish(struct context *cx, struct value *x, struct node *node, const struct alias *part)
{
    struct value updated = *x;
    updated.node = node;
    if (!node || !alias_write(cx, &updated, part))
        return false;
    *x = updated;
    return true;
}

/* A formula may turn out to be another value's node, which then must not change. */
static bool finish_formula(struct context *cx, struct value *x, struct node *node,
                           const struct alias *part)
{
    if (node)
        node->writer = NULL;
    return finish(cx, x, node, part);
}

/* Comes before anything is written in place. */
static struct node *take_elements(struct context *cx, struct value *x, void **elements)
{
    if (!alias_attach(cx, x) || (x->alias && !alias_allow_effect(cx, x->alias->identity->birth)))
        return NULL;
    return writable_take(cx->runner, x->node, x->alias ? x->alias->identity : NULL, elements);
}

/* The value in x's dtype, without the leading axes of 1 that the shape has no room for. */
static struct node *read_given(struct context *cx, struct value given, enum dtype dtype,
                               const struct shape *shape)
{
    struct node *node = dtype_is_integer(dtype) && given.kind == VALUE_REAL
                            ? graph_convert(cx->graph, convert_to_tensor(cx, given), dtype)
                            : convert_to_dtype(cx, given, dtype);
    if (!node)
        return NULL;
    struct layout layout = {*node->shape};
    struct shape both;
    while (layout.shape.rank > shape->rank && layout.shape.extent[0] == 1)
        layout_remove_axis(&layout, 0);
    if (shape_broadcast(&layout.shape, shape, &both) && shape_equal(&both, shape))
        return layout.shape.rank == node->shape->rank
                   ? node
                   : graph_reshape(cx->graph, node, &layout.shape);
    error_set(cx->err, "cannot assign a value of shape %s to elements of shape %s",
              shape_text(node->shape).text, shape_text(shape).text);
    return NULL;
}

/* Computes the value first, and with it what the program holds it as, so that neither still needs
 * x. Gives its elements, and where they lie for each point of the shape. */
static const void *compute_given(struct context *cx, struct value *x, struct value given,
                                 struct node *node, const struct shape *shape,
                                 struct access *access)
{
    struct layout plain = layout_contiguous(node->shape);
    *access = (struct access){0};
    for (int axis = 0, added = shape->rank - node->shape->rank; axis < node->shape->rank; axis++)
        access->stride[added + axis] =
            node->shape->extent[axis] > 1 ? plain.access.stride[axis] : 0;
    if (node == x->node)
        node->writer = NULL;
    if (given.kind == VALUE_TENSOR && !given.node->source &&
        given.node->backlog.writable_size > 0 && !writable_operand(cx->runner, given.node))
        return NULL;
    return writable_operand(cx->runner, node);
}

/* x with a patch in the place of a box. They agree before `axis`. */
static struct node *replace_box(struct graph *g, struct node *x, struct node *patch,
                                const struct range *box, int axis)
{
    if (!x || axis == x->shape->rank)
        return x ? patch : NULL;
    int64_t start = box[axis].start, end = start + box[axis].length;
    struct node *parts[] = {
        graph_slice(g, x, axis, 0, start, 1),
        replace_box(g, graph_slice(g, x, axis, start, end - start, 1), patch, box, axis + 1),
        graph_slice(g, x, axis, end, x->shape->extent[axis] - end, 1)};
    return graph_concat(g, parts, 3, axis);
}

static bool is_box(const struct node *x, const struct basic_view *view, struct shape *box)
{
    *box = *x->shape;
    for (int axis = 0; axis < box->rank; axis++)
        if ((box->extent[axis] = view->ranges[axis].length) > 1 && view->ranges[axis].step != 1)
            return false;
    return true;
}

/* Whether more updates of this tensor are likely to follow. A loop that edits each tensor of a
 * checkpoint in one round must leave formulas, so that it streams. */
static bool is_repeated(const struct context *cx, const struct value *x)
{
    const struct node *node = x->node;
    const struct identity *identity = x->alias ? x->alias->identity : NULL;
    return node->writer || node->backlog.depth > FORMULA_DEPTH_MAX ||
           (loop_is_long(cx) && direct_is_small(node)) ||
           (identity &&
            (identity->is_looped || (identity->version > 0 && identity->round < cx->rounds)));
}

static bool update_view(struct context *cx, struct value *x, const struct list *subscripts,
                        struct value given)
{
    struct graph *g = cx->graph;
    struct basic_view view;
    struct alias *part = NULL;
    struct node *node = subscript_basic(cx, x->node, subscripts, &view)
                            ? read_given(cx, given, x->node->dtype, &view.layout.shape)
                            : NULL;
    if (!node || (x->alias && !(part = subscript_alias(cx, *x, &view))))
        return false;
    int64_t count = shape_count(&view.layout.shape);
    struct shape box;
    if (count == 0)
        return true;
    if (is_box(x->node, &view, &box) && (count == x->node->count || !is_repeated(cx, x) ||
                                         x->node->placeholder || node->placeholder)) {
        struct node *patch = graph_reshape(g, graph_broadcast(g, node, &view.layout.shape), &box);
        return finish_formula(cx, x, patch ? replace_box(g, x->node, patch, view.ranges, 0) : NULL,
                              part);
    }

    struct access access;
    void *to;
    const void *from = compute_given(cx, x, given, node, &view.layout.shape, &access);
    struct node *own = from ? take_elements(cx, x, &to) : NULL;
    if (own)
        writable_put(cx->runner, &view.layout, dtype_size(own->dtype), to, from, &access);
    return finish(cx, x, own, part);
}

/* Leaves `mask` NULL unless the one subscript is a mask of x's first axes, and the value is the
 * same for all that it selects. In a loop, a mask of rows is cheaper to follow by positions. */
static bool find_plain_mask(struct context *cx, const struct value *whole,
                            const struct list *subscripts, struct value given, struct node **mask)
{
    struct node *only = subscripts->count == 1 && subscripts->items->kind == VALUE_TENSOR
                            ? subscripts->items->node
                            : NULL;
    const struct node *x = whole->node;
    *mask = NULL;
    if (!only || only->dtype != DTYPE_BOOL || only->shape->rank > x->shape->rank ||
        (is_repeated(cx, whole) && only->count < x->count) ||
        !(value_is_number(given) || (given.kind == VALUE_TENSOR && given.node->shape->rank == 0)))
        return true;
    struct shape shape = *x->shape;
    for (int axis = 0; axis < shape.rank; axis++) {
        if (axis < only->shape->rank && only->shape->extent[axis] != shape.extent[axis])
            return true;
        shape.extent[axis] = axis < only->shape->rank ? shape.extent[axis] : 1;
    }
    return (*mask = graph_reshape(cx->graph, only, &shape)) != NULL;
}

/* The same subscripts on the numbers of the elements give the positions. The last write wins. */
static bool update_positions(struct context *cx, struct value *x, const struct list *subscripts,
                             struct value given)
{
    struct node *numbers = graph_iota(cx->graph, x->node->shape);
    struct node *positions = numbers ? subscript_tensor(cx, numbers, subscripts) : NULL;
    struct node *node = positions ? read_given(cx, given, x->node->dtype, positions->shape) : NULL;
    if (!node || positions->count == 0)
        return node != NULL;
    for (int64_t i = 0; i < subscripts->count; i++) {
        struct node *index =
            subscripts->items[i].kind == VALUE_TENSOR ? subscripts->items[i].node : NULL;
        if (index && !index->source && index->backlog.writable_size > 0 && !vector_keep(cx, index))
            return false;
    }
    bool is_scalar = node->count == 1;
    if (!is_scalar && !(node = graph_broadcast(cx->graph, node, positions->shape)))
        return false;
    const int64_t *places = writable_operand(cx->runner, positions);
    const char *from =
        places ? compute_given(cx, x, given, node, node->shape, &(struct access){0}) : NULL;
    void *to;
    if (positions == x->node)
        positions->writer = NULL;
    struct node *own = from ? take_elements(cx, x, &to) : NULL;
    size_t size = dtype_size(node->dtype);
    for (int64_t i = 0; own && i < positions->count; i++)
        memcpy((char *)to + (size_t)places[i] * size, from + (is_scalar ? 0 : (size_t)i * size),
               size);
    return finish(cx, x, own, NULL);
}

static bool picks_rows(const struct node *x, const struct list *subscripts)
{
    const struct value *only = subscripts->items;
    return subscripts->count == 1 && x->shape->rank > 1 && node_size(x) > DIRECT_SIZE_MAX &&
           !x->placeholder && (only->kind == VALUE_LIST || only->kind == VALUE_TENSOR);
}

/* A formula, for which only the number of the value that each row gets is written in place. Leaves
 * `done` false unless the subscript is a vector that picks some row. */
static bool update_rows(struct context *cx, struct value *x, const struct list *subscripts,
                        struct value given, bool *done)
{
    struct graph *g = cx->graph;
    struct shape shape = *x->node->shape, rows = {1, {shape.extent[0]}};
    struct node *index = convert_to_tensor(cx, *subscripts->items);
    if (!index ||
        !(*done = index->shape->rank == 1 && index->count > 0 && dtype_is_integer(index->dtype)))
        return index != NULL;
    struct value slots, numbers, safe;
    shape.extent[0] = index->count;
    struct node *patch = read_given(cx, given, x->node->dtype, &shape);
    if (!patch ||
        !value_tensor(graph_broadcast(g, graph_number(g, DTYPE_I64, -1), &rows), &slots) ||
        !value_tensor(graph_iota(g, index->shape), &numbers) ||
        !update_positions(cx, &slots, subscripts, numbers) ||
        !value_tensor(graph_with(g, OP_MAXIMUM, slots.node, 0), &safe))
        return false;
    if (patch->shape->rank == shape.rank && patch->shape->extent[0] > 1 &&
        !(patch = subscript_tensor(cx, patch, &(struct list){1, &safe})))
        return false;
    while (rows.rank < shape.rank)
        rows.extent[rows.rank++] = 1;
    return finish_formula(
        cx, x,
        graph_where(g, graph_reshape(g, graph_with(g, OP_LESS, slots.node, 0), &rows), x->node,
                    patch),
        NULL);
}

/* Leaves `done` false unless integers pick what is written, and the value has its elements at hand.
 */
static bool update_quickly(struct context *cx, struct value *x, const struct list *subscripts,
                           struct value given, bool *done)
{
    struct range ranges[ALIAS_AXES];
    int64_t number;
    const struct node *old = x->node;
    int axes = (int)subscripts->count;
    *done = false;
    if (!old->writer || !x->alias || !subscript_integers(old, subscripts, &number, ranges))
        return true;
    unsigned char element[DTYPE_MAX_SIZE];
    const void *from = NULL;
    int rank = given.kind == VALUE_TENSOR ? given.node->shape->rank : 0;
    if (value_is_number(given) && number_keeps_value(given, old->dtype) &&
        number_encode(cx, given, old->dtype, element))
        from = element;
    else if (given.kind == VALUE_TENSOR && given.node->dtype == old->dtype &&
             (rank == 0 || (rank == old->shape->rank - axes &&
                            memcmp(given.node->shape->extent, old->shape->extent + axes,
                                   (size_t)rank * sizeof(int64_t)) == 0)))
        from = quick_elements(given.node);
    if (!(*done = from != NULL))
        return true;

    void *to;
    struct alias *part = alias_narrow(cx, x->alias, ranges, axes, 0);
    struct node *own = part ? take_elements(cx, x, &to) : NULL;
    if (!own)
        return false;
    int64_t count = shape_count_between(own->shape, axes, own->shape->rank);
    size_t size = dtype_size(own->dtype);
    to = (char *)to + (size_t)(number * count) * size;
    if (rank == 0)
        strided_fill(to, from, size, count);
    else
        memcpy(to, from, (size_t)count * size);
    return finish(cx, x, own, part);
}

bool update_tensor(struct context *cx, struct value *x, const struct list *subscripts,
                   struct value given)
{
    struct graph *g = cx->graph;
    struct node *mask;
    bool done;
    if (!update_quickly(cx, x, subscripts, given, &done))
        return false;
    if (done)
        return true;
    if (subscripts_are_basic(subscripts))
        return update_view(cx, x, subscripts, given);
    if (!find_plain_mask(cx, x, subscripts, given, &mask))
        return false;
    if (!mask && picks_rows(x->node, subscripts) && !is_repeated(cx, x) &&
        !update_rows(cx, x, subscripts, given, &done))
        return false;
    if (!mask)
        return done || update_positions(cx, x, subscripts, given);
    return finish_formula(
        cx, x,
        graph_where(g, mask, read_given(cx, given, x->node->dtype, &(struct shape){0}), x->node),
        NULL);
}

static int kind_of(enum dtype dtype)
{
    return dtype_is_complex(dtype)  ? 4
           : dtype_is_float(dtype)  ? 3
           : dtype_is_signed(dtype) ? 2
                                    : dtype != DTYPE_BOOL;
}

bool update_whole(struct context *cx, struct value *x, struct value outcome)
{
    struct node *node = convert_to_tensor(cx, outcome);
    enum dtype dtype = x->node->dtype;
    if (!node)
        return false;
    if (!shape_equal(node->shape, x->node->shape) || kind_of(node->dtype) > kind_of(dtype)) {
        error_set(cx->err,
                  "this update gives %s of shape %s, which %s of shape %s cannot take in place",
                  dtype_name(node->dtype), shape_text(node->shape).text, dtype_name(dtype),
                  shape_text(x->node->shape).text);
        return error_hint(cx->err, "for a new tensor, write a = a + b");
    }
    x->is_stored_whole |= outcome.is_stored_whole;
    return finish_formula(cx, x, graph_convert(cx->graph, node, dtype), NULL);
}
