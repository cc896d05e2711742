/* Joining, repeating and comparing tuples. */
#include "library/call/tuples.h"

#include <stdio.h>

#include "base/sizes.h"
#include "library/call/arguments.h"
#include "library/call/call.h"
#include "value/list.h"
#include "value/number.h"
#include "value/read.h"
#include "value/record.h"

static bool is_literal(struct value value)
{
    return value.kind == VALUE_LIST && value.list->is_tuple;
}

static bool is_tuple(struct value value)
{
    return is_literal(value) || (value.kind == VALUE_LIST && value.list->is_shape);
}

/* As [x.shape, y.shape] does. */
static bool holds_tuple(struct value value)
{
    return value.kind == VALUE_LIST && value.list->items && value.list->count > 0 &&
           is_tuple(value.list->items[0]);
}

/* A list from JSON is a vector. */
static bool is_shape_beside_vector(struct value a, struct value b)
{
    return a.kind == VALUE_LIST && a.list->is_shape && b.kind == VALUE_TENSOR &&
           b.node->shape->rank == 1;
}

/* The items of `a` so many times, and then those of `b`, which may be NULL. */
static bool join(struct context *cx, const struct list *a, int64_t times, const struct list *b,
                 struct value *result)
{
    int64_t repeated = size_min(a->count, GRAPH_OPERATIONS_MAX + 1) *
                       size_clamp(times, 0, GRAPH_OPERATIONS_MAX + 1);
    int64_t count = repeated + (b ? size_min(b->count, GRAPH_OPERATIONS_MAX + 1) : 0);
    struct list *list = list_create(cx, (size_t)count, result);
    if (!list)
        return false;
    list->is_tuple = list_is_immutable(a);
    list->is_plain = list->is_tuple && a->is_plain && (!b || b->is_plain);
    for (int64_t i = 0; i < count; i++) {
        struct value item;
        if (!(b && i >= repeated ? list_item(cx, b, i - repeated, &item)
                                 : list_item(cx, a, i % a->count, &item)) ||
            !list_append(cx, list, item))
            return false;
    }
    return true;
}

static bool is_integer(struct value value)
{
    return value.kind == VALUE_INTEGER;
}

static bool is_text(struct value value)
{
    return value.kind == VALUE_STRING || value.kind == VALUE_DTYPE;
}

/* One bool, which is a tensor if it depends on one. */
static bool are_equal(struct context *cx, struct value a, struct value b, struct value *truth)
{
    *truth = value_bool(a.kind == b.kind);
    if (a.kind == VALUE_NONE || b.kind == VALUE_NONE || is_text(a) != is_text(b))
        return true;
    if (is_text(a) || (value_is_number(a) && value_is_number(b)))
        return call_simply(cx, "equal", a, &b, truth);
    if (a.kind == VALUE_RECORD && b.kind == VALUE_RECORD && !a.record->is_table)
        return call_simply(cx, "_equal_records", a, &b, truth);
    if (a.kind != VALUE_LIST || b.kind != VALUE_LIST)
        return call_simply(cx, "array_equal", a, &b, truth);
    *truth = value_bool(a.list->count == b.list->count);
    for (int64_t i = 0; i < a.list->count && (truth->kind != VALUE_BOOL || truth->integer); i++) {
        struct value left, right, same;
        if (!list_item(cx, a.list, i, &left) || !list_item(cx, b.list, i, &right) ||
            !are_equal(cx, left, right, &same) ||
            !call_simply(cx, "logical_and", *truth, &same, truth))
            return false;
    }
    return true;
}

/* False unless the list could be a shape. */
static bool read_shape(const struct list *list, struct shape *shape)
{
    *shape = (struct shape){0};
    while (list->items && shape->rank < size_min(list->count, RANK_MAX)) {
        struct value item = list->items[shape->rank];
        if (!is_integer(item) || item.integer > INT64_MAX || item.integer < INT64_MIN)
            return false;
        shape->extent[shape->rank++] = (int64_t)item.integer;
    }
    return shape->rank == list->count;
}

static bool compare(struct context *cx, struct value a, struct value b, bool wants_equal,
                    struct value *result)
{
    if (!are_equal(cx, a, b, result) ||
        (!wants_equal && !call_simply(cx, "logical_not", *result, NULL, result)))
        return false;
    struct shape left, right;
    result->why = NULL;
    if (!cx->is_check || a.kind != b.kind || !read_shape(a.list, &left) ||
        !read_shape(b.list, &right))
        return true;
    size_t size = 2 * sizeof(struct shape_text) + sizeof " == ";
    char *text = arena_alloc(cx->arena, size, 1, cx->err);
    if (!text)
        return false;
    snprintf(text, size, "%s %s %s", shape_text(&left).text,
             wants_equal ? "==" : "!=", shape_text(&right).text);
    struct comparison why = {*result, *result, .text = text};
    return (result->why = arena_copy(cx->arena, &why, sizeof why, cx->err)) != NULL;
}

static bool is_count(struct value value)
{
    return value.kind == VALUE_INTEGER ||
           (value.kind == VALUE_TENSOR && value.node->shape->rank == 0 &&
            dtype_is_integer(value.node->dtype));
}

bool tuples_operate(struct context *cx, const char *function, bool is_python, struct value a,
                    struct value b, struct value *result, bool *done)
{
    bool are_lists = a.kind == VALUE_LIST && b.kind == VALUE_LIST;
    *done = is_python ? a.kind == VALUE_LIST || b.kind == VALUE_LIST
                      : is_tuple(a) || is_tuple(b) || holds_tuple(a) || holds_tuple(b);
    if (!*done)
        return true;
    bool wants_equal = strcmp(function, "equal") == 0;
    if (wants_equal || strcmp(function, "not_equal") == 0) {
        bool is_other_type =
            is_python && (are_lists ? list_is_immutable(a.list) != list_is_immutable(b.list)
                                    : value_is_number(a) || value_is_number(b));
        *result = value_bool(!wants_equal);
        if (is_other_type || are_lists ||
            (!is_python && (is_shape_beside_vector(a, b) || is_shape_beside_vector(b, a))))
            return is_other_type || compare(cx, a, b, wants_equal, result);
    }
    if (strcmp(function, "add") == 0 && (is_python ? are_lists : is_tuple(a) && is_tuple(b)))
        return join(cx, a.list, 1, b.list, result);
    struct value list = a.kind == VALUE_LIST ? a : b, times = a.kind == VALUE_LIST ? b : a;
    int64_t count;
    if (strcmp(function, "multiply") == 0 &&
        (is_python ? is_count(times) : is_literal(list) && is_integer(times)))
        return read_integer(cx, times, "the count", &count) &&
               join(cx, list.list, count, NULL, result);
    *done = false;
    return true;
}
