/* Integers, slices and new axes make a view, in which each array has one axis to pick from. A mask
 * picks from the axes that it covers, merged into one; a scalar bool covers none. */
#include "value/subscript_dense.h"

#include <inttypes.h>

#include "array/select/indices.h"
#include "array/select/mask.h"
#include "array/select/pick.h"
#include "value/convert.h"
#include "value/read.h"

struct subscripting {
    struct context *cx;
    struct layout base, view;
    int axis;    /* the next of the base */
    int skipped; /* axes that `...` stands for */

    /* By axis of the view: its array, and the number of that axis in the base. */
    struct node *arrays[RANK_MAX];
    int origins[RANK_MAX];
    int array_count;

    /* Beside arrays, integers count as arrays. If all those stand together, the picked axes take
     * their place; otherwise they come first. */
    int groups, place;
};

static bool is_array(struct value subscript)
{
    return index_is_array(subscript) || subscript.kind == VALUE_BOOL ||
           (subscript.kind == VALUE_TENSOR && subscript.node->dtype == DTYPE_BOOL);
}

static bool is_basic(struct value subscript)
{
    return subscript.kind == VALUE_NONE || subscript.kind == VALUE_ELLIPSIS ||
           subscript.kind == VALUE_SLICE;
}

/* Makes a tensor of an array, and tells how many axes a subscript takes up. */
static bool read_subscript(struct context *cx, struct value *subscript, int64_t *used)
{
    *used = subscript->kind != VALUE_ELLIPSIS && subscript->kind != VALUE_NONE;
    if (!is_array(*subscript))
        return true;
    if (!value_tensor(indices_of(cx, *subscript, "indices"), subscript))
        return false;
    if (subscript->node->dtype == DTYPE_BOOL)
        *used = subscript->node->shape->rank;
    return true;
}

static bool read_subscripts(struct subscripting *s, struct value *items, int64_t count)
{
    struct context *cx = s->cx;
    int64_t all = 0, ellipses = 0, rank = s->base.shape.rank;
    for (int64_t i = 0, used; i < count; i++) {
        if (!read_subscript(cx, &items[i], &used))
            return false;
        ellipses += items[i].kind == VALUE_ELLIPSIS;
        all += used;
        rank +=
            (is_array(items[i]) || items[i].kind == VALUE_NONE || items[i].kind == VALUE_SLICE) -
            used;
    }
    if (ellipses > 1)
        return error_set(cx->err, "an index can have only one '...'");
    if (all > s->base.shape.rank)
        return error_set(cx->err, "too many indices: %" PRId64 " for shape %s", all,
                         shape_text(&s->base.shape).text);
    s->skipped = s->base.shape.rank - (int)all;
    return check_rank(cx, rank);
}

static void keep_axes(struct subscripting *s, int count)
{
    for (; count > 0; count--, s->axis++)
        layout_insert_axis(&s->view, s->view.shape.rank, s->base.shape.extent[s->axis],
                           s->base.access.stride[s->axis]);
}

static bool add_array(struct subscripting *s, struct node *array)
{
    s->arrays[s->view.shape.rank] = array;
    s->origins[s->view.shape.rank] = s->axis;
    s->array_count++;
    if (array->dtype != DTYPE_BOOL) {
        keep_axes(s, 1);
        return true;
    }
    int64_t stride = 0;
    for (int i = 0; i < array->shape->rank; i++, s->axis++) {
        if (array->shape->extent[i] != s->base.shape.extent[s->axis])
            return error_set(s->cx->err, "a mask of shape %s does not match axis %d of shape %s",
                             shape_text(array->shape).text, s->axis,
                             shape_text(&s->base.shape).text);
        stride = s->base.access.stride[s->axis];
    }
    layout_insert_axis(&s->view, s->view.shape.rank, array->count, stride);
    return true;
}

static bool add_subscript(struct subscripting *s, struct value subscript)
{
    struct range range;
    if (is_array(subscript))
        return add_array(s, subscript.node);
    if (subscript.kind == VALUE_NONE) {
        layout_insert_axis(&s->view, s->view.shape.rank, 1, 0);
    } else if (subscript.kind == VALUE_ELLIPSIS) {
        keep_axes(s, s->skipped);
    } else if (subscript.kind == VALUE_SLICE) {
        if (!index_read_slice(s->cx, subscript.slice, s->base.shape.extent[s->axis], &range))
            return false;
        keep_axes(s, 1);
        layout_slice(&s->view, s->view.shape.rank - 1, range.start, range.length, range.step);
    } else {
        if (!index_read_position(s->cx, subscript, s->base.shape.extent[s->axis], &range.start))
            return false;
        s->view.access.offset += range.start * s->base.access.stride[s->axis++];
    }
    return true;
}

/* Masks become their positions. As in NumPy, indices that select nothing are not checked. */
static bool find_positions(struct subscripting *s, struct picking *picking)
{
    struct context *cx = s->cx;
    for (int axis = 0; axis < s->view.shape.rank; axis++) {
        struct node *array = s->arrays[axis];
        if (array && array->dtype == DTYPE_BOOL && !(array = mask_locate(cx, array)))
            return false;
        struct shape before = picking->shape;
        if (array && !shape_broadcast(&before, array->shape, &picking->shape))
            return error_set(cx->err, "cannot broadcast indices of shapes %s and %s",
                             shape_text(&before).text, shape_text(array->shape).text);
        picking->positions[axis] = array;
    }
    for (int axis = 0; axis < picking->shape.rank; axis++)
        if (picking->shape.extent[axis] == 0)
            return true;
    for (int axis = 0; axis < s->view.shape.rank; axis++)
        if (s->arrays[axis] && s->arrays[axis]->dtype != DTYPE_BOOL &&
            !(picking->positions[axis] = indices_resolve(cx, s->arrays[axis], s->origins[axis],
                                                         s->view.shape.extent[axis])))
            return false;
    return true;
}

static struct node *apply_arrays(struct subscripting *s, struct node *view)
{
    if (view->shape->rank == 1 && s->arrays[0]->dtype == DTYPE_BOOL)
        return mask_select(s->cx, view, s->arrays[0]);
    struct picking picking = {.place = s->groups == 1 ? s->place : 0};
    return find_positions(s, &picking) ? pick_points(s->cx, view, &picking) : NULL;
}

struct node *subscript_tensor(struct context *cx, struct node *x, const struct list *subscripts)
{
    struct subscripting s = {cx, .base = layout_contiguous(x->shape)};
    struct value *items = arena_copy(cx->arena, subscripts->items,
                                     (size_t)subscripts->count * sizeof *items, cx->err);
    if (!items || !read_subscripts(&s, items, subscripts->count))
        return NULL;
    for (int64_t i = 0; i < subscripts->count; i++) {
        if (!is_basic(items[i]) && (i == 0 || is_basic(items[i - 1]))) {
            s.groups++;
            s.place = s.view.shape.rank;
        }
        if (!add_subscript(&s, items[i]))
            return NULL;
    }
    keep_axes(&s, s.base.shape.rank - s.axis);
    struct node *view = mask_narrow(cx, graph_view(cx->graph, x, &s.view));
    return view && s.array_count > 0 ? apply_arrays(&s, view) : view;
}
