/* UTF-8 has the order of its characters in its bytes. */
#include "library/call/ordering.h"

#include <math.h>
#include <string.h>

#include "value/list.h"
#include "value/number.h"

/* Rounding keeps the order, so only equal floats need the integer's own value. */
static int compare_numbers(struct value a, struct value b)
{
    double left = number_real(a), right = number_real(b);
    if (left != right || (a.kind == VALUE_REAL && b.kind == VALUE_REAL))
        return (left > right) - (left < right);
    if (left == 0x1p127 && (a.kind == VALUE_REAL || b.kind == VALUE_REAL))
        return a.kind == VALUE_REAL ? 1 : -1;
    wide_int first = a.kind == VALUE_REAL ? (wide_int)left : a.integer,
             second = b.kind == VALUE_REAL ? (wide_int)right : b.integer;
    return (first > second) - (first < second);
}

static bool compare_lists(struct context *cx, const struct list *a, const struct list *b,
                          int *order)
{
    *order = 0;
    for (int64_t i = 0; *order == 0 && i < a->count && i < b->count; i++) {
        struct value left, right;
        if (!graph_spend(cx->graph, a->depth > 0 || !a->items) || !list_item(cx, a, i, &left) ||
            !list_item(cx, b, i, &right) || !ordering_compare(cx, left, right, order))
            return false;
    }
    *order = *order ? *order : (a->count > b->count) - (a->count < b->count);
    return true;
}

static bool is_real(struct value value)
{
    return value_is_number(value) && value.kind != VALUE_COMPLEX;
}

bool ordering_compare(struct context *cx, struct value a, struct value b, int *order)
{
    if ((a.kind == VALUE_TENSOR && a.node->count == 1 && !number_force(cx, a.node, &a)) ||
        (b.kind == VALUE_TENSOR && b.node->count == 1 && !number_force(cx, b.node, &b)))
        return false;
    if (a.kind == VALUE_LIST && b.kind == VALUE_LIST)
        return compare_lists(cx, a.list, b.list, order);
    if (a.kind == VALUE_STRING && b.kind == VALUE_STRING) {
        *order = strcmp(a.string, b.string);
        return true;
    }
    if (!is_real(a) || !is_real(b))
        return error_set(cx->err, "%s and %s have no order", value_kind_name(a),
                         value_kind_name(b));
    if (isnan(number_real(a)) || isnan(number_real(b)))
        return error_set(cx->err, "NaN has no place in Python's order") ||
               error_hint(cx->err, "sort(x) and argsort(x) put it last");
    *order = compare_numbers(a, b);
    return true;
}
