/* The operations and dtypes whose formulas raise flags. */
#include "graph/events.h"

#include "graph/formula.h"
#include "tensor/dtypes.h"

static bool cast_may_fail(enum dtype to, enum dtype from)
{
    if (dtype_is_storage(to))
        return true;
    if (dtype_is_integer(to) || dtype_is_float(from))
        return to != DTYPE_BOOL && dtype_promote(to, from) != to;
    return to == DTYPE_F16 && dtype_promote(from, DTYPE_I16) != DTYPE_I16;
}

/* Only 0 and -1 are dangerous divisors. */
static bool is_safe_divisor(const struct node *x)
{
    static const unsigned char zeros[DTYPE_MAX_SIZE];
    size_t size = dtype_size(x->dtype);
    return x->kind == NODE_CONSTANT && memcmp(x->constant, zeros, size) != 0 &&
           x->constant[size - 1] != UINT8_MAX;
}

bool events_arise(const struct node *x)
{
    if (x->kind == NODE_REDUCE)
        return (x->reducer == REDUCE_SUM || x->reducer == REDUCE_PROD) &&
               dtype_is_integer(x->inputs[0]->dtype);
    if (x->kind != NODE_MAP || x->events != EVENTS_COUNT)
        return false;
    if (x->op == OP_CAST)
        return cast_may_fail(x->dtype, x->inputs[0]->dtype);
    if (!dtype_is_integer(x->dtype))
        return false;
    if (x->op >= OP_FLOOR_DIVIDE && x->op <= OP_FMOD)
        return !is_safe_divisor(x->inputs[1]);
    return x->op == OP_NEGATE || x->op == OP_ABS || (x->op >= OP_ADD && x->op <= OP_POW);
}

struct node *events_guard(struct graph *g, const struct node *x, struct node *counts)
{
    /* One storage dtype has no zero. */
    bool takes_one = x->kind == NODE_MAP && x->op >= OP_MULTIPLY;
    struct node *input = x->inputs[x->input_count - 1];
    return graph_select(g, counts, input, graph_number_like(g, input, takes_one));
}
