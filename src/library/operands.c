/* Promotion of operands, and the formulas that several groups need. */
#include "library/operands.h"

#include "graph/exact.h"
#include "tensor/dtypes.h"
#include "value/number.h"

bool operands_promote(struct call *call, int first, int count, enum promotion promotion,
                      struct node **nodes)
{
    struct value *values = call->arguments + first;
    enum dtype dtype;
    if (!convert_promote(call->cx, values, count, &dtype))
        return false;
    if (promotion == PROMOTE_TO_INEXACT)
        dtype = dtype_inexact(dtype);
    if (promotion == PROMOTE_TO_NUMBER && dtype == DTYPE_BOOL)
        dtype = DTYPE_I8;
    for (int i = 0; i < count; i++)
        if (!(nodes[i] = convert_to_dtype(call->cx, values[i], dtype)))
            return false;
    return true;
}

bool operands_apply(struct call *call, enum promotion promotion, struct value *result)
{
    enum op op = (enum op)call->function->detail;
    struct node *x[2] = {0};
    return operands_promote(call, 0, call->count, promotion, x) &&
           value_tensor(call->count == 1 ? graph_unary(call->g, op, x[0])
                                         : graph_binary(call->g, op, x[0], x[1]),
                        result);
}

bool call_inexact_op(struct call *call, struct value *result)
{
    return operands_apply(call, PROMOTE_TO_INEXACT, result);
}

/* A number takes the dtype that it meets, unless it would not keep its value there. */
static struct node *comparand(struct context *cx, struct value x, enum dtype dtype)
{
    return value_is_number(x) && number_keeps_value(x, dtype) ? number_node(cx, x, dtype)
                                                              : convert_to_tensor(cx, x);
}

struct node *formula_compare(struct context *cx, enum op op, struct value a, struct value b)
{
    struct value both[] = {a, b};
    enum dtype dtype;
    if (!convert_promote(cx, both, 2, &dtype))
        return NULL;
    if (dtype_is_complex(dtype) && op != OP_EQUAL && op != OP_NOT_EQUAL) {
        error_set(cx->err, "complex numbers have no order");
        error_hint(cx->err, "compare real(x), imag(x) or abs(x)");
        return NULL;
    }
    struct node *left = comparand(cx, both[0], dtype);
    return left ? graph_compare(cx->graph, op, left, comparand(cx, both[1], dtype)) : NULL;
}

struct node *formula_is_close(struct call *call)
{
    struct graph *g = call->g;
    struct node *x[2];
    struct value relative, absolute;
    bool equal_nan;
    enum dtype dtype;
    if (!convert_promote(call->cx, call->arguments, 2, &dtype) ||
        !(x[0] = comparand(call->cx, call->arguments[0], dtype)) ||
        !(x[1] = comparand(call->cx, call->arguments[1], dtype)) ||
        !argument_real(call, 2, &relative) || !argument_real(call, 3, &absolute) ||
        !argument_flag(call, 4, &equal_nan))
        return NULL;
    dtype = dtype_inexact(dtype_promote(x[0]->dtype, x[1]->dtype));
    struct node *a = graph_widen(g, graph_cast(g, x[0], dtype));
    struct node *b = graph_widen(g, graph_cast(g, x[1], dtype));
    struct node *gap = graph_may_round(x[0]) || graph_may_round(x[1])
                           ? graph_difference(g, x[0], x[1])
                           : graph_binary(g, OP_SUBTRACT, a, b);
    struct node *distance = graph_unary(g, OP_ABS, gap);
    struct node *allowed =
        graph_with(g, OP_MULTIPLY, graph_unary(g, OP_ABS, b), number_real(relative));
    allowed = graph_with(g, OP_ADD, allowed, number_real(absolute));
    struct node *close = graph_binary(g, OP_LESS_EQUAL, distance, allowed);
    close = graph_binary(g, OP_AND, close, formula_is_finite(g, b));
    close = graph_binary(g, OP_OR, close, graph_compare(g, OP_EQUAL, x[0], x[1]));
    if (!equal_nan)
        return close;
    struct node *nan = formula_is_nan(g, a);
    return graph_binary(g, OP_OR, close, graph_binary(g, OP_AND, nan, formula_is_nan(g, b)));
}
