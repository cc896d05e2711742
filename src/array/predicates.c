/* The tests, from comparisons. */
#include "array/predicates.h"

#include <math.h>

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
