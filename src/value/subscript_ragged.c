/* Subscripts are applied from left to right, each to every list of its axis. */
#include "value/subscript_ragged.h"

#include <inttypes.h>
#include <stdlib.h>

#include "array/ragged/align.h"
#include "base/sizes.h"
#include "tensor/dtypes.h"
#include "value/convert.h"
#include "value/nested.h"
#include "value/number.h"
#include "value/ragged.h"
#include "value/read.h"
#include "value/subscript_dense.h"

/* No list is this long, and sums of such bounds do not overflow. */
static const int64_t beyond_any_list = INT64_C(1) << 61;

static struct node *with_integer(struct graph *g, enum op op, struct node *x, int64_t value)
{
    return graph_binary(g, op, x, graph_integer(g, value));
}

/* As index_clamp, for each list. */
static bool read_bound(struct context *cx, struct value given, struct node *lengths, int64_t lowest,
                       struct node **bound)
{
    struct graph *g = cx->graph;
    int64_t position;
    if (given.kind == VALUE_NONE)
        return true;
    if (!read_integer(cx, given, "the bound of a slice", &position))
        return false;
    position = size_clamp(position, -beyond_any_list, beyond_any_list);
    *bound = position < 0
                 ? with_integer(g, OP_MAXIMUM, with_integer(g, OP_ADD, lengths, position), lowest)
                 : with_integer(g, OP_MINIMUM, with_integer(g, OP_ADD, lengths, lowest), position);
    return *bound != NULL;
}

static bool slice_lists(struct context *cx, struct ragged *r, int axis, const struct value *slice)
{
    struct graph *g = cx->graph;
    int64_t length = r->levels[axis].length;
    struct range range;
    if (!index_read_slice(cx, slice, size_max(length, 0), &range))
        return false;
    if (range.step == 1 &&
        (axis == 0 || (slice[0].kind == VALUE_NONE && slice[1].kind == VALUE_NONE)))
        return axis > 0 || ragged_slice_rows(cx, r, range.start, range.length);
    int64_t step = size_clamp(range.step, -beyond_any_list, beyond_any_list),
            lowest = step < 0 ? -1 : 0;
    struct node *old = ragged_offsets(cx, r, axis), *lengths = offsets_lengths(g, old);
    struct node *low =
        lengths ? graph_broadcast(g, graph_integer(g, lowest), lengths->shape) : NULL;
    struct node *high = with_integer(g, OP_ADD, lengths, lowest);
    struct node *start = step < 0 ? high : low, *stop = step < 0 ? low : high;
    if (!low || !high || !read_bound(cx, slice[0], lengths, lowest, &start) ||
        !read_bound(cx, slice[1], lengths, lowest, &stop))
        return false;
    struct node *distance =
        graph_binary(g, OP_SUBTRACT, step < 0 ? start : stop, step < 0 ? stop : start);
    distance = with_integer(g, OP_ADD, with_integer(g, OP_MAXIMUM, distance, 0), llabs(step) - 1);
    struct node *offsets =
        offsets_of_lengths(cx, with_integer(g, OP_FLOOR_DIVIDE, distance, llabs(step)));
    start = graph_binary(g, OP_ADD, start, offsets_starts(g, old));
    if (!start || !offsets)
        return false;
    struct node *picks =
        step == 1 ? offsets_positions(g, offsets, start)
                  : with_integer(g, OP_MULTIPLY, offsets_positions(g, offsets, NULL), step);
    if (step != 1)
        picks = graph_binary(g, OP_ADD, picks, vector_repeat(g, start, offsets));
    return ragged_take(cx, r, axis, picks, offsets, length == LENGTH_VARIES ? length : range.length,
                       false);
}

static bool force_element(struct context *cx, struct node *x, int64_t index, struct value *element)
{
    return number_force(cx, vector_slice(cx->graph, x, index, 1), element);
}

/* Turns indices into picks, given the start and length of each one's list. An index that is not
 * `present` picks -1, and any other must be in range. */
static struct node *resolve(struct context *cx, struct node *indices, struct node *present,
                            struct node *starts, struct node *lengths, int axis)
{
    struct graph *g = cx->graph;
    /* A uint64 beyond int64 must not wrap to a position from the end. */
    struct node *wide = indices && indices->dtype == DTYPE_U64
                            ? graph_with(g, OP_MINIMUM, indices, (double)beyond_any_list)
                            : indices;
    wide = graph_cast(g, wide, DTYPE_I64);
    struct node *shift =
        graph_select(g, with_integer(g, OP_LESS, wide, 0), lengths, graph_integer(g, 0));
    struct node *positions = graph_binary(g, OP_ADD, wide, shift);
    struct node *outside = graph_binary(g, OP_OR, with_integer(g, OP_LESS, positions, 0),
                                        graph_binary(g, OP_LESS_EQUAL, lengths, positions));
    struct value index, length;
    int64_t bad;
    if (!outside || !vector_both(g, outside, present, &outside) || !vector_find(cx, outside, &bad))
        return NULL;
    if (bad >= 0) {
        if (force_element(cx, indices, bad, &index) && force_element(cx, lengths, bad, &length)) {
            error_set(cx->err,
                      "index %s is out of range for a list of length %" PRId64 " on axis %d",
                      integer_text(index.integer).text, (int64_t)length.integer, axis);
            if (axis > 0)
                error_hint(cx->err,
                           "leave short lists out, as in x[num(x) > 0], or pad_none(x, n) them");
        }
        return NULL;
    }
    if (present)
        positions = graph_select(g, present, positions, graph_integer(g, 0));
    struct node *picks = graph_binary(g, OP_ADD, starts, positions);
    return present ? graph_select(g, present, picks, graph_integer(g, -1)) : picks;
}

/* Takes one entry of every list of an axis that is not 0, and removes the axis. */
static bool pick_from_lists(struct context *cx, struct ragged *r, int axis, struct value subscript)
{
    struct graph *g = cx->graph;
    int64_t index;
    struct node *old = ragged_offsets(cx, r, axis), *lengths = offsets_lengths(g, old);
    if (!lengths || !read_integer(cx, subscript, "an index", &index))
        return false;
    struct level outer = r->levels[axis - 1];
    struct node *indices = graph_broadcast(g, graph_integer(g, index), lengths->shape);
    struct node *picks = resolve(cx, indices, outer.present, offsets_starts(g, old), lengths, axis);
    if (!picks || !ragged_take(cx, r, axis, picks, offsets_evenly(cx, outer.count, 1), 1,
                               outer.present != NULL))
        return false;
    r->levels[axis - 1].present = NULL;
    return ragged_flatten(cx, r, axis);
}

/* Where the mask is missing, so is the result. */
static bool apply_mask(struct context *cx, struct ragged *both, int axis)
{
    struct graph *g = cx->graph;
    struct node *present = both[1].levels[axis].present, *mask = both[1].values;
    if (present)
        mask = graph_select(g, present, mask, graph_number(g, DTYPE_BOOL, true));
    return mask && ragged_align_lists(cx, both, 2, axis, false) &&
           ragged_hide(cx, both, axis, present) && ragged_keep(cx, both, axis, mask);
}

static bool apply_indices(struct context *cx, struct ragged *both, int axis)
{
    struct graph *g = cx->graph;
    struct node *old = ragged_offsets(cx, both, axis),
                *offsets = ragged_offsets(cx, &both[1], axis);
    const struct level *level = &both[1].levels[axis];
    if (!old || !offsets)
        return false;
    struct node *picks = resolve(cx, both[1].values, level->present,
                                 vector_repeat(g, offsets_starts(g, old), offsets),
                                 vector_repeat(g, offsets_lengths(g, old), offsets), axis);
    return ragged_take(cx, both, axis, picks, offsets, level->length, level->present != NULL);
}

/* The index has the array's lists on all its axes but the last, where it selects. */
static bool apply_array(struct context *cx, struct ragged *r, struct value index, int *axis)
{
    struct ragged both[2] = {*r};
    if (!ragged_of(cx, index, &both[1]))
        return false;
    int last = both[1].rank - 1;
    enum dtype dtype = both[1].values->dtype;
    if (last >= r->rank)
        return error_set(cx->err, "an index of rank %d is too deep for rank %d", last + 1, r->rank);
    if (dtype != DTYPE_BOOL && !dtype_is_integer(dtype) && both[1].values->count > 0)
        return error_set(cx->err, "an index must hold integers or bools, not %s",
                         dtype_name(dtype));
    if (!ragged_align(cx, both, 2, last, false) ||
        !(dtype == DTYPE_BOOL ? apply_mask : apply_indices)(cx, both, last))
        return false;
    *r = both[0];
    *axis = last + 1;
    return true;
}

/* A row may be dense, null or a scalar, so the remaining subscripts start afresh on it. */
static bool index_row(struct context *cx, const struct ragged *r, const struct list *subscripts,
                      int64_t at, struct value *result)
{
    struct list rest = {subscripts->count - at - 1, .items = subscripts->items + at + 1};
    int64_t index;
    if (!index_read_position(cx, subscripts->items[at], r->levels[0].count, &index) ||
        !ragged_row(cx, *r, index, result))
        return false;
    if (rest.count == 0 || result->kind == VALUE_NONE)
        return true;
    return ragged_is_indexed(*result, &rest)
               ? ragged_index(cx, *result, &rest, result)
               : value_tensor(subscript_tensor(cx, result->node, &rest), result);
}

/* The axes that the subscripts from number `first` on take up; an error if `...` is among them. */
static bool count_used(struct context *cx, const struct list *subscripts, int64_t first,
                       int64_t *used)
{
    for (*used = 0; first < subscripts->count; first++) {
        if (subscripts->items[first].kind == VALUE_ELLIPSIS)
            return error_set(cx->err, "an index can have only one '...'");
        *used += subscripts->items[first].kind != VALUE_NONE;
    }
    return true;
}

static bool apply_subscript(struct context *cx, struct ragged *r, const struct list *subscripts,
                            int64_t at, int *axis)
{
    struct value subscript = subscripts->items[at];
    int64_t used;
    if (subscript.kind == VALUE_NONE)
        return ragged_insert_axis(cx, r, (*axis)++);
    if (subscript.kind == VALUE_ELLIPSIS) {
        if (!count_used(cx, subscripts, at + 1, &used))
            return false;
        *axis = (int)size_max(*axis, r->rank - used);
        return true;
    }
    if (*axis == r->rank)
        return error_set(cx->err, "too many indices for a ragged tensor of this rank");
    if (subscript.kind == VALUE_SLICE)
        return slice_lists(cx, r, (*axis)++, subscript.slice);
    if (!index_is_array(subscript))
        return pick_from_lists(cx, r, *axis, subscript);
    if (at > 0) {
        error_set(cx->err, "in a ragged tensor only the first subscript may be an array");
        return error_hint(cx->err,
                          "to select within lists, give an index that has those lists too");
    }
    return convert_to_array(cx, &subscript) && apply_array(cx, r, subscript, axis);
}

bool ragged_index(struct context *cx, struct value array, const struct list *subscripts,
                  struct value *result)
{
    struct ragged r;
    if (!ragged_of(cx, array, &r))
        return false;
    int axis = 0;
    for (int64_t at = 0; at < subscripts->count; at++) {
        struct value subscript = subscripts->items[at];
        if (axis == 0 && !index_is_array(subscript) && subscript.kind != VALUE_NONE &&
            subscript.kind != VALUE_ELLIPSIS && subscript.kind != VALUE_SLICE)
            return index_row(cx, &r, subscripts, at, result);
        if (!apply_subscript(cx, &r, subscripts, at, &axis))
            return false;
    }
    return ragged_value(cx, &r, result);
}

bool ragged_is_indexed(struct value array, const struct list *subscripts)
{
    struct value first = subscripts->count > 0 ? subscripts->items[0] : (struct value){0};
    return array.kind == VALUE_RAGGED || first.kind == VALUE_RAGGED ||
           (first.kind == VALUE_LIST && ragged_is_needed(first.list));
}
