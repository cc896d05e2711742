/* An integer is taken as the nearest float64, and what that lacks. */
#include "graph/exact.h"

#include <float.h>
#include <math.h>

#include "tensor/dtypes.h"
#include "tensor/floats.h"

/* The low bits of a 64-bit integer that a float64 may lack. */
enum { LOW_BITS = 0x7ff };

/* Whether x is one real value, on the same side of every integer and of its nearest float64. */
static bool is_small_constant(const struct node *x)
{
    uint64_t bits;
    memcpy(&bits, x->constant, sizeof bits);
    if (x->kind != NODE_CONSTANT || dtype_is_complex(x->dtype))
        return false;
    double value = dtype_is_float(x->dtype)    ? float_decode(x->dtype, bits)
                   : dtype_is_signed(x->dtype) ? (double)(int64_t)bits
                                               : (double)bits;
    return !isfinite(value) || fabs(value) < ldexp(1, DBL_MANT_DIG);
}

bool graph_may_round(const struct node *x)
{
    return (x->dtype == DTYPE_I64 || x->dtype == DTYPE_U64) && !is_small_constant(x);
}

struct node *graph_rounding_loss(struct graph *g, struct node *x)
{
    struct node *low = graph_with(g, OP_AND, x, LOW_BITS);
    struct node *high = graph_cast(g, graph_binary(g, OP_XOR, x, low), DTYPE_F64);
    return graph_binary(g, OP_ADD, graph_binary(g, OP_SUBTRACT, high, graph_cast(g, x, DTYPE_F64)),
                        graph_cast(g, low, DTYPE_F64));
}

struct node *graph_difference(struct graph *g, struct node *a, struct node *b)
{
    if (!a || !b)
        return NULL;
    enum dtype dtype = dtype_promote(dtype_promote(a->dtype, b->dtype), DTYPE_F64);
    struct node *gap =
        graph_binary(g, OP_SUBTRACT, graph_cast(g, a, dtype), graph_cast(g, b, dtype));
    if (graph_may_round(a))
        gap = graph_binary(g, OP_ADD, gap, graph_cast(g, graph_rounding_loss(g, a), dtype));
    if (graph_may_round(b))
        gap = graph_binary(g, OP_SUBTRACT, gap, graph_cast(g, graph_rounding_loss(g, b), dtype));
    return gap;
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
    return graph_binary(g, OP_AND, plain, graph_unary(g, OP_INVERT, negative));
}

struct node *graph_compare(struct graph *g, enum op op, struct node *a, struct node *b)
{
    if (!a || !b)
        return NULL;
    enum dtype dtype = dtype_promote(a->dtype, b->dtype);
    if (dtype == DTYPE_F64 && dtype_is_integer(a->dtype) && dtype_is_integer(b->dtype))
        return compare_mixed_signs(g, op, a, b);
    if (dtype >= DTYPE_F16 && (graph_may_round(a) || graph_may_round(b)) && !is_small_constant(a) &&
        !is_small_constant(b))
        return graph_with(g, op, graph_difference(g, a, b), 0);
    struct node *left = graph_cast(g, a, dtype);
    return graph_binary(g, op, left, graph_cast(g, b, dtype));
}

struct node *graph_nearby(struct graph *g, struct node *x, enum dtype dtype)
{
    if (!x || !dtype_is_integer(dtype))
        return graph_cast(g, x, dtype);
    if (dtype == DTYPE_U64 && dtype_is_signed(x->dtype))
        x = graph_with(g, OP_MAXIMUM, x, 0);
    else if (dtype == DTYPE_I64 && x->dtype == DTYPE_U64)
        x = graph_binary(g, OP_MINIMUM, x, graph_cast(g, graph_integer(g, INT64_MAX), DTYPE_U64));
    return graph_cast(g, graph_unary(g, OP_REAL, x), dtype);
}
