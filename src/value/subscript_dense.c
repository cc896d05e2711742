/* Integers, slices and new axes make a view, in which each array has one axis to pick from. A mask
 * picks from the axes that it covers, merged into one; a scalar bool covers none. */
#include "value/subscript_dense.h"

#include <inttypes.h>

#include "array/select/indices.h"
#include "array/select/mask.h"
#include "array/select/pick.h"
#include "base/sizes.h"
#include "value/convert.h"
#include "value/quick.h"
#include "value/read.h"

struct subscripting {
    struct context *cx;
    struct basic_view *basic;
    struct layout base;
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
    for (; count > 0; count--, s->axis++) {
        s->basic->ranges[s->axis] = (struct range){0, s->base.shape.extent[s->axis], 1};
        layout_insert_axis(&s->basic->layout, s->basic->layout.shape.rank,
                           s->base.shape.extent[s->axis], s->base.access.stride[s->axis]);
    }
}

static bool add_array(struct subscripting *s, struct node *array)
{
    s->arrays[s->basic->layout.shape.rank] = array;
    s->origins[s->basic->layout.shape.rank] = s->axis;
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
    layout_insert_axis(&s->basic->layout, s->basic->layout.shape.rank, array->count, stride);
    return true;
}

static bool add_subscript(struct subscripting *s, struct value subscript)
{
    struct range range;
    if (is_array(subscript))
        return add_array(s, subscript.node);
    if (subscript.kind == VALUE_NONE) {
        s->basic->adds_axes = true;
        layout_insert_axis(&s->basic->layout, s->basic->layout.shape.rank, 1, 0);
    } else if (subscript.kind == VALUE_ELLIPSIS) {
        keep_axes(s, s->skipped);
    } else if (subscript.kind == VALUE_SLICE) {
        if (!index_read_slice(s->cx, subscript.slice, s->base.shape.extent[s->axis], &range))
            return false;
        keep_axes(s, 1);
        s->basic->ranges[s->axis - 1] = range;
        layout_slice(&s->basic->layout, s->basic->layout.shape.rank - 1, range.start, range.length,
                     range.step);
    } else {
        if (!index_read_position(s->cx, subscript, s->base.shape.extent[s->axis], &range.start))
            return false;
        s->basic->ranges[s->axis] = (struct range){range.start, 1, 1};
        s->basic->dropped |= UINT32_C(1) << s->axis;
        s->basic->layout.access.offset += range.start * s->base.access.stride[s->axis++];
    }
    return true;
}

/* Masks become their positions. As in NumPy, indices that select nothing are not checked. */
static bool find_positions(struct subscripting *s, struct picking *picking)
{
    struct context *cx = s->cx;
    for (int axis = 0; axis < s->basic->layout.shape.rank; axis++) {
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
    for (int axis = 0; axis < s->basic->layout.shape.rank; axis++)
        if (s->arrays[axis] && s->arrays[axis]->dtype != DTYPE_BOOL &&
            !(picking->positions[axis] = indices_resolve(cx, s->arrays[axis], s->origins[axis],
                                                         s->basic->layout.shape.extent[axis])))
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

static bool add_subscripts(struct subscripting *s, const struct list *subscripts)
{
    struct context *cx = s->cx;
    struct value *items = subscripts->items;
    if (!subscripts_are_basic(subscripts))
        items = arena_copy(cx->arena, items, (size_t)subscripts->count * sizeof *items, cx->err);
    s->basic->layout = (struct layout){0};
    s->basic->dropped = 0;
    s->basic->adds_axes = false;
    if (!items || !read_subscripts(s, items, subscripts->count))
        return false;
    for (int64_t i = 0; i < subscripts->count; i++) {
        if (!is_basic(items[i]) && (i == 0 || is_basic(items[i - 1]))) {
            s->groups++;
            s->place = s->basic->layout.shape.rank;
        }
        if (!add_subscript(s, items[i]))
            return false;
    }
    keep_axes(s, s->base.shape.rank - s->axis);
    return true;
}

struct node *subscript_tensor(struct context *cx, struct node *x, const struct list *subscripts)
{
    struct basic_view basic;
    struct subscripting s = {cx, &basic, .base = layout_contiguous(x->shape)};
    if (!add_subscripts(&s, subscripts))
        return NULL;
    struct node *view = mask_narrow(cx, graph_view(cx->graph, x, &basic.layout));
    return view && s.array_count > 0 ? apply_arrays(&s, view) : view;
}

bool subscripts_are_basic(const struct list *subscripts)
{
    for (int64_t i = 0; i < subscripts->count; i++)
        if (is_array(subscripts->items[i]))
            return false;
    return true;
}

bool subscript_basic(struct context *cx, struct node *x, const struct list *subscripts,
                     struct basic_view *view)
{
    return add_subscripts(&(struct subscripting){cx, view, .base = layout_contiguous(x->shape)},
                          subscripts);
}

struct alias *subscript_alias(struct context *cx, struct value x, const struct basic_view *view)
{
    struct alias *alias =
        alias_narrow(cx, x.alias, view->ranges, x.node->shape->rank, view->dropped);
    return alias && view->adds_axes ? alias_blur(cx, alias) : alias;
}

bool subscript_integers(const struct node *x, const struct list *subscripts, int64_t *number,
                        struct range *ranges)
{
    *number = 0;
    if (subscripts->count == 0 || subscripts->count > size_min(x->shape->rank, ALIAS_AXES))
        return false;
    for (int axis = 0; axis < subscripts->count; axis++) {
        const struct value *item = &subscripts->items[axis];
        const int64_t *element = item->kind == VALUE_TENSOR && item->node->dtype == DTYPE_I64 &&
                                         item->node->shape->rank == 0
                                     ? quick_elements(item->node)
                                     : NULL;
        int64_t extent = x->shape->extent[axis];
        wide_int index = element ? *element : item->kind == VALUE_INTEGER ? item->integer : extent;
        if (index < -extent || index >= extent)
            return false;
        ranges[axis] = (struct range){(int64_t)index + (index < 0 ? extent : 0), 1, 1};
        *number = *number * extent + ranges[axis].start;
    }
    return true;
}
