/* The readings, and what they say of a value that does not suit. */
#include "value/read.h"

#include <inttypes.h>

#include "base/sizes.h"
#include "tensor/dtypes.h"
#include "value/alias.h"
#include "value/convert.h"
#include "value/number.h"
#include "value/record.h"

bool read_number(struct context *cx, struct value value, const char *what, const char *wanted,
                 struct value *number)
{
    if (value.kind == VALUE_UNUSABLE)
        return value_refuse(cx, value, wanted);
    if (value.kind == VALUE_TENSOR && value.node->shape->rank > 0)
        return error_set(cx->err, "%s must be %s, not a tensor of shape %s", what, wanted,
                         shape_text(value.node->shape).text);
    if (value.kind == VALUE_TENSOR)
        return number_force(cx, value.node, number);
    *number = value;
    return value_is_number(value) ||
           error_set(cx->err, "%s must be %s, not %s", what, wanted, value_kind_name(value));
}

bool read_integer(struct context *cx, struct value value, const char *what, int64_t *integer)
{
    if (!read_number(cx, value, what, "an integer", &value))
        return false;
    if (value.kind != VALUE_INTEGER) {
        error_set(cx->err, "%s must be an integer, not %s", what, value_kind_name(value));
        return value.kind == VALUE_REAL &&
               error_hint(cx->err, "divide with //, write 10**3 for 1e3, or cast with i64(...)");
    }
    *integer = value.integer > INT64_MAX   ? INT64_MAX
               : value.integer < INT64_MIN ? INT64_MIN
                                           : (int64_t)value.integer;
    return true;
}

bool read_truth(struct context *cx, struct value value, const char *what, bool *truth)
{
    if (!read_number(cx, value, what, "true or false", &value))
        return false;
    *truth = value.integer != 0;
    return value.kind <= VALUE_INTEGER ||
           error_set(cx->err, "%s must be true or false, not %s", what, value_kind_name(value));
}

static bool refuse_condition(struct context *cx, struct value value)
{
    if (value.kind != VALUE_TENSOR && value.kind != VALUE_RAGGED)
        return value_refuse(cx, value, "a condition");
    error_set(cx->err, "a condition must be one element, not %s%s%s", value_kind_name(value),
              value.kind == VALUE_TENSOR ? " of shape " : "",
              value.kind == VALUE_TENSOR ? shape_text(value.node->shape).text : "");
    return error_hint(cx->err,
                      "write any(c) or all(c), or for a choice at each element where(c, a, b)");
}

bool read_condition(struct context *cx, struct value value, bool *truth)
{
    if (!alias_check(cx, value.alias, NULL) ||
        (value.kind == VALUE_TENSOR && value.node->count == 1 &&
         !number_force(cx, value.node, &value)))
        return false;
    switch (value.kind) {
    case VALUE_BOOL:
    case VALUE_INTEGER:
        *truth = value.integer != 0;
        return true;
    case VALUE_REAL:
    case VALUE_COMPLEX:
        *truth = value.number.re != 0 || (value.kind == VALUE_COMPLEX && value.number.im != 0);
        return true;
    case VALUE_TENSOR:
    case VALUE_RAGGED:
    case VALUE_SELECTIONS:
    case VALUE_TEXT:
    case VALUE_UNUSABLE:
        return refuse_condition(cx, value);
    default:
        *truth = value.kind == VALUE_LIST     ? value.list->count > 0
                 : value.kind == VALUE_RECORD ? value.record->count > 0
                 : value.kind == VALUE_STRING ? *value.string != '\0'
                                              : value.kind != VALUE_NONE;
        return true;
    }
}

bool read_axis(struct context *cx, int64_t axis, int rank, int *result)
{
    if (rank == 0)
        return error_set(cx->err, "axis %" PRId64 " is out of range: a scalar has no axes", axis);
    if (axis < -rank || axis >= rank)
        return error_set(cx->err, "axis %" PRId64 " is out of range for rank %d", axis, rank);
    *result = (int)(axis < 0 ? axis + rank : axis);
    return true;
}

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
    if (!read_integer(cx, subscript, "an index", position))
        return false;
    if (*position < -extent || *position >= extent)
        return error_set(cx->err, "index %" PRId64 " is out of range for a length of %" PRId64,
                         *position, extent);
    *position += *position < 0 ? extent : 0;
    return true;
}

bool index_is_array(struct value value)
{
    return value.kind == VALUE_LIST || value.kind == VALUE_RAGGED ||
           (value.kind == VALUE_TENSOR && value.node->shape->rank > 0);
}

struct node *indices_of(struct context *cx, struct value value, const char *what)
{
    struct node *x = convert_to_tensor(cx, value);
    if (!x || x->dtype == DTYPE_BOOL || dtype_is_integer(x->dtype))
        return x;
    if (x->count == 0)
        return graph_broadcast(cx->graph, graph_integer(cx->graph, 0), x->shape);
    error_set(cx->err, "%s must be integers, not %s", what, dtype_name(x->dtype));
    error_hint(cx->err, "divide with //, or cast with i64(...)");
    return NULL;
}
