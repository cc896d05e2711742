/* NumPy's basic indexing, and its counterparts for lists and records. */
#include "lang/index.h"

#include <inttypes.h>

#include "base/sizes.h"
#include "base/spelling.h"
#include "lang/arguments.h"
#include "lang/call.h"
#include "lang/ragged/build.h"
#include "lang/ragged/subscript.h"
#include "lang/record.h"

int64_t index_clamp(int64_t position, int64_t extent, int64_t lowest, int64_t highest)
{
    return size_clamp(position < 0 ? position + extent : position, lowest, highest);
}

bool index_read_slice(struct context *cx, const struct value *slice, int64_t extent,
                      struct range *range)
{
    int64_t step = 1;
    if (slice[2].kind != VALUE_NONE && !read_integer(cx, slice[2], "the step of a slice", &step))
        return false;
    if (step == 0)
        return error_set(cx->err, "the step of a slice cannot be 0");
    step = size_max(step, -INT64_MAX);
    int64_t lowest = step < 0 ? -1 : 0, highest = extent + lowest;
    int64_t ends[2] = {step < 0 ? highest : lowest, step < 0 ? lowest : highest};
    for (int i = 0; i < 2; i++) {
        if (slice[i].kind == VALUE_NONE)
            continue;
        if (!read_integer(cx, slice[i], "the bound of a slice", &ends[i]))
            return false;
        ends[i] = index_clamp(ends[i], extent, lowest, highest);
    }
    int64_t distance = step < 0 ? ends[0] - ends[1] : ends[1] - ends[0];
    *range = (struct range){ends[0], size_divide_up(size_max(distance, 0), step < 0 ? -step : step),
                            step};
    return true;
}

bool index_read_position(struct context *cx, struct value subscript, int64_t extent,
                         int64_t *position)
{
    if (subscript.kind == VALUE_LIST ||
        (subscript.kind == VALUE_TENSOR &&
         (subscript.node->shape->rank > 0 || subscript.node->dtype == DTYPE_BOOL))) {
        error_set(
            cx->err,
            "indexing a dense tensor by integer arrays and masks is not supported in this version");
        return error_hint(cx->err, "ragged(x)[mask] selects within lists, and where(mask, x, 0) "
                                   "without changing the shape");
    }
    if (!read_integer(cx, subscript, "an index", position))
        return false;
    if (*position < -extent || *position >= extent)
        return error_set(cx->err, "index %" PRId64 " is out of range for a length of %" PRId64,
                         *position, extent);
    *position += *position < 0 ? extent : 0;
    return true;
}

/* Gives the number of axes that `...` stands for. */
static bool count_axes(struct context *cx, const struct shape *shape, const struct list *subscripts,
                       int *skipped)
{
    int64_t used = 0, ellipses = 0, rank = shape->rank;
    for (int64_t i = 0; i < subscripts->count; i++) {
        enum value_kind kind = subscripts->items[i].kind;
        ellipses += kind == VALUE_ELLIPSIS;
        used += kind != VALUE_ELLIPSIS && kind != VALUE_NONE;
        rank += kind == VALUE_NONE ? 1 : kind == VALUE_ELLIPSIS || kind == VALUE_SLICE ? 0 : -1;
    }
    if (ellipses > 1)
        return error_set(cx->err, "an index can have only one '...'");
    if (used > shape->rank)
        return error_set(cx->err, "too many indices: %" PRId64 " for shape %s", used,
                         shape_text(shape).text);
    *skipped = shape->rank - (int)used;
    return check_rank(cx, rank);
}

static void keep_axis(struct layout *view, const struct layout *base, int axis)
{
    layout_insert_axis(view, view->shape.rank, base->shape.extent[axis], base->access.stride[axis]);
}

static bool index_tensor(struct context *cx, struct node *x, const struct list *subscripts,
                         struct value *result)
{
    int skipped, axis = 0;
    if (!x || !count_axes(cx, x->shape, subscripts, &skipped))
        return false;
    struct layout base = layout_contiguous(x->shape), view = {0};
    for (int64_t i = 0; i < subscripts->count; i++) {
        struct value subscript = subscripts->items[i];
        struct range range;
        if (subscript.kind == VALUE_NONE) {
            layout_insert_axis(&view, view.shape.rank, 1, 0);
        } else if (subscript.kind == VALUE_ELLIPSIS) {
            for (int end = axis + skipped; axis < end; axis++)
                keep_axis(&view, &base, axis);
        } else if (subscript.kind == VALUE_SLICE) {
            if (!index_read_slice(cx, subscript.slice, base.shape.extent[axis], &range))
                return false;
            keep_axis(&view, &base, axis++);
            layout_slice(&view, view.shape.rank - 1, range.start, range.length, range.step);
        } else {
            if (!index_read_position(cx, subscript, base.shape.extent[axis], &range.start))
                return false;
            view.access.offset += range.start * base.access.stride[axis++];
        }
    }
    for (; axis < base.shape.rank; axis++)
        keep_axis(&view, &base, axis);
    return value_tensor(graph_view(cx->graph, x, &view), result);
}

static bool index_list(struct context *cx, const struct list *list, struct value subscript,
                       struct value *result)
{
    struct range range;
    if (subscript.kind != VALUE_SLICE)
        return index_read_position(cx, subscript, list->count, &range.start) &&
               list_item(cx, list, range.start, result);
    if (!index_read_slice(cx, subscript.slice, list->count, &range))
        return false;
    struct list *part = list_create(cx, (size_t)range.length, result);
    if (!part)
        return false;
    part->is_plain = list->is_plain;
    part->is_several = list->is_several;
    for (int64_t i = 0; i < range.length; i++) {
        struct value item;
        if (!list_item(cx, list, range.start + i * range.step, &item) ||
            !list_append(cx, part, item))
            return false;
    }
    return true;
}

bool index_is_array(struct value value)
{
    return value.kind == VALUE_LIST || value.kind == VALUE_RAGGED ||
           (value.kind == VALUE_TENSOR && value.node->shape->rank > 0);
}

bool index_value(struct context *cx, struct value base, const struct list *subscripts,
                 bool is_tuple, struct value *result)
{
    struct value first = subscripts->items[0];
    if (base.kind == VALUE_RECORD)
        return !is_tuple && first.kind == VALUE_STRING
                   ? record_get(cx, base.record, first.string, result)
                   : error_set(cx->err, "a record is indexed by one string, as in x[\"name\"]");
    if (base.kind == VALUE_LIST && !is_tuple && first.kind != VALUE_NONE &&
        first.kind != VALUE_ELLIPSIS && !index_is_array(first))
        return index_list(cx, base.list, first, result);
    if (!convert_to_array(cx, &base))
        return false;
    return base.kind == VALUE_RAGGED || first.kind == VALUE_RAGGED ||
                   (first.kind == VALUE_LIST && ragged_is_needed(first.list))
               ? ragged_index(cx, base, subscripts, result)
               : index_tensor(cx, base.node, subscripts, result);
}

bool index_attribute(struct context *cx, struct value base, const char *name, struct value *result)
{
    static const struct {
        const char *name, *function;
    } attributes[] = {{"shape", "shape"}, {"ndim", "ndim"},   {"size", "size"},
                      {"dtype", "dtype"}, {"T", "transpose"}, {"mT", "matrix_transpose"},
                      {"real", "real"},   {"imag", "imag"}};
    bool is_record = base.kind == VALUE_RECORD;
    struct spelling spelling = {.word = name};
    for (size_t i = 0; i < COUNT_OF(attributes) && !(is_record && record_find(base.record, name));
         i++)
        if (strcmp(name, attributes[i].name) == 0)
            return call_simply(cx, attributes[i].function, base, NULL, result);
    if (is_record)
        return record_get(cx, base.record, name, result);
    if (base.kind == VALUE_UNUSABLE)
        return value_refuse(cx, base, "a record");
    const struct function *function;
    const struct function_group *group;
    bool callable = function_find(name, &function, &group, cx->err);
    if (function_is_unsupported(name))
        return false;
    error_set(cx->err, "%s has no attribute '%s'", value_kind_name(base), name);
    if (callable)
        return error_hint(cx->err, "to call the function, write .%s()", name);
    for (size_t i = 0; i < COUNT_OF(attributes); i++)
        spelling_offer(&spelling, attributes[i].name);
    return spelling_hint(&spelling, cx->err);
}
