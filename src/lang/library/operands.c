/* Promotion of operands, and the formulas that several groups need. */
#include "lang/library/operands.h"

#include "lang/number.h"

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

struct node *formula_not(struct graph *g, struct node *truth)
{
    return graph_unary(g, OP_INVERT, truth);
}

struct node *formula_is_nan(struct graph *g, struct node *x)
{
    return graph_binary(g, OP_NOT_EQUAL, x, x);
}

struct node *formula_is_finite(struct graph *g, struct node *x)
{
    if (!x || x->dtype < DTYPE_F16)
        return graph_binary(g, OP_EQUAL, x, x);
    if (!dtype_is_complex(x->dtype))
        return graph_with(g, OP_LESS, graph_unary(g, OP_ABS, graph_widen(g, x)), INFINITY);
    struct node *re = formula_is_finite(g, graph_unary(g, OP_REAL, x));
    return graph_binary(g, OP_AND, re, formula_is_finite(g, graph_unary(g, OP_IMAG, x)));
}

static enum dtype own_dtype(struct value operand)
{
    return operand.kind == VALUE_TENSOR ? operand.node->dtype : number_dtype(operand);
}

/* No dtype holds both a signed integer and a uint64, so negative values are settled first. */
static struct node *compare_mixed_signs(struct graph *g, enum op op, struct node *a, struct node *b)
{
    struct node *with_sign = dtype_is_signed(a->dtype) ? a : b;
    struct node *negative = graph_with(g, OP_LESS, with_sign, 0);
    struct node *left = graph_cast(g, a, DTYPE_U64);
    struct node *plain = graph_binary(g, op, left, graph_cast(g, b, DTYPE_U64));
    if (op == OP_NOT_EQUAL || (op != OP_EQUAL && with_sign == a))
        return graph_binary(g, OP_OR, plain, negative);
    return graph_binary(g, OP_AND, plain, formula_not(g, negative));
}

static bool fits(struct value operand, enum dtype dtype)
{
    return operand.kind == VALUE_TENSOR || number_fits(operand, dtype);
}

struct node *formula_compare(struct context *cx, enum op op, struct value a, struct value b)
{
    struct value both[] = {a, b};
    enum dtype dtype;
    if (!convert_promote(cx, both, 2, &dtype))
        return NULL;
    if (!fits(both[0], dtype) || !fits(both[1], dtype)) {
        if (!value_tensor(convert_to_tensor(cx, both[0]), &both[0]) ||
            !value_tensor(convert_to_tensor(cx, both[1]), &both[1]) ||
            !convert_promote(cx, both, 2, &dtype))
            return NULL;
    }
    if (dtype == DTYPE_F64 && dtype_is_integer(own_dtype(both[0])) &&
        dtype_is_integer(own_dtype(both[1])))
        return compare_mixed_signs(cx->graph, op, both[0].node, both[1].node);
    if (dtype_is_complex(dtype) && op != OP_EQUAL && op != OP_NOT_EQUAL) {
        error_set(cx->err, "complex numbers have no order");
        error_hint(cx->err, "compare real(x), imag(x) or abs(x)");
        return NULL;
    }
    struct node *left = convert_to_dtype(cx, both[0], dtype);
    return left ? graph_binary(cx->graph, op, left, convert_to_dtype(cx, both[1], dtype)) : NULL;
}

struct node *formula_is_close(struct call *call)
{
    struct graph *g = call->g;
    struct node *x[2];
    struct value relative, absolute;
    bool equal_nan;
    if (!operands_promote(call, 0, 2, PROMOTE_TO_INEXACT, x) ||
        !argument_real(call, 2, &relative) || !argument_real(call, 3, &absolute) ||
        !argument_flag(call, 4, &equal_nan))
        return NULL;
    struct node *a = graph_widen(g, x[0]), *b = graph_widen(g, x[1]);
    struct node *distance = graph_unary(g, OP_ABS, graph_binary(g, OP_SUBTRACT, a, b));
    struct node *allowed =
        graph_with(g, OP_MULTIPLY, graph_unary(g, OP_ABS, b), number_real(relative));
    allowed = graph_with(g, OP_ADD, allowed, number_real(absolute));
    struct node *close = graph_binary(g, OP_LESS_EQUAL, distance, allowed);
    close = graph_binary(g, OP_AND, close, formula_is_finite(g, b));
    close = graph_binary(g, OP_OR, close, graph_binary(g, OP_EQUAL, a, b));
    if (!equal_nan)
        return close;
    struct node *nan = formula_is_nan(g, a);
    return graph_binary(g, OP_OR, close, graph_binary(g, OP_AND, nan, formula_is_nan(g, b)));
}
