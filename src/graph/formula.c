/* Lowering casts and operations to the dtypes that have kernels. */
#include "graph/formula.h"

#include "tensor/dtypes.h"
#include "tensor/floats.h"

static const struct shape scalar_shape;

/* Integers are stored by their low bytes, which come first on the machines that tensq serves. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "tensq needs a little-endian machine");

struct node *graph_number(struct graph *g, enum dtype dtype, double value)
{
    uint64_t element[DTYPE_MAX_SIZE / sizeof(uint64_t)] = {
        dtype < DTYPE_F16 ? (uint64_t)(int64_t)value : float_encode(dtype_real(dtype), value)};
    return graph_constant(g, dtype, &scalar_shape, element);
}

struct node *graph_number_like(struct graph *g, const struct node *x, double value)
{
    return x ? graph_number(g, x->dtype, value) : NULL;
}

struct node *graph_integer(struct graph *g, int64_t value)
{
    return graph_constant(g, DTYPE_I64, &scalar_shape, &value);
}

struct node *graph_reshape(struct graph *g, struct node *x, const struct shape *shape)
{
    struct layout layout = layout_contiguous(shape);
    return graph_view(g, x, &layout);
}

struct node *graph_slice(struct graph *g, struct node *x, int axis, int64_t start, int64_t length,
                         int64_t step)
{
    if (!x)
        return NULL;
    struct layout layout = layout_contiguous(x->shape);
    layout_slice(&layout, axis, start, length, step);
    return graph_view(g, x, &layout);
}

struct node *graph_swap_axes(struct graph *g, struct node *x, int a, int b)
{
    if (!x)
        return NULL;
    struct layout plain = layout_contiguous(x->shape), swapped = plain;
    const int axes[] = {a, b};
    for (int i = 0; i < 2; i++) {
        swapped.shape.extent[axes[i]] = plain.shape.extent[axes[!i]];
        swapped.access.stride[axes[i]] = plain.access.stride[axes[!i]];
    }
    return graph_view(g, x, &swapped);
}

struct node *graph_move_axis(struct graph *g, struct node *x, int from, int to)
{
    if (!x)
        return NULL;
    struct layout plain = layout_contiguous(x->shape), moved = plain;
    layout_remove_axis(&moved, from);
    layout_insert_axis(&moved, to, plain.shape.extent[from], plain.access.stride[from]);
    return graph_view(g, x, &moved);
}

struct node *graph_broadcast(struct graph *g, struct node *x, const struct shape *shape)
{
    if (!x || shape_equal(x->shape, shape))
        return x;
    struct shape both;
    if (!shape_broadcast(x->shape, shape, &both) || !shape_equal(&both, shape)) {
        error_set(g->err, "cannot broadcast shape %s to %s", shape_text(x->shape).text,
                  shape_text(shape).text);
        return NULL;
    }
    struct layout plain = layout_contiguous(x->shape), layout = {.shape = *shape};
    for (int axis = 0, added = shape->rank - x->shape->rank; axis < x->shape->rank; axis++)
        if (x->shape->extent[axis] != 1)
            layout.access.stride[added + axis] = plain.access.stride[axis];
    return graph_view(g, x, &layout);
}

static bool refuse_shapes(struct graph *g, const struct shape *a, const struct shape *b)
{
    error_set(g->err, "cannot broadcast shapes %s and %s", shape_text(a).text, shape_text(b).text);
    const struct shape *vector = a->rank == 1 ? a : b, *matrix = a->rank == 1 ? b : a;
    if (vector->rank == 1 && matrix->rank == 2 && vector->extent[0] == matrix->extent[0])
        error_hint(g->err, "to give each row one value of the vector v, write v[:, None], or "
                           "keepdims=true in the reduction that made it");
    return false;
}

static bool broadcast_together(struct graph *g, struct node **operands, int count)
{
    struct shape shape = {0};
    for (int i = 0; i < count; i++) {
        if (!operands[i])
            return false;
        if (!shape_broadcast(&shape, operands[i]->shape, &shape))
            return refuse_shapes(g, &shape, operands[i]->shape);
    }
    for (int i = 0; i < count; i++)
        if (!(operands[i] = graph_broadcast(g, operands[i], &shape)))
            return false;
    return true;
}

static struct node *real_part(struct graph *g, struct node *z)
{
    return graph_unary(g, OP_REAL, z);
}

static struct node *imaginary_part(struct graph *g, struct node *z)
{
    return graph_unary(g, OP_IMAG, z);
}

static struct node *cast(struct graph *g, struct node *x, enum dtype dtype, enum event_rule events)
{
    if (!x || x->dtype == dtype)
        return x;
    if (dtype_is_complex(dtype)) {
        struct node *re = cast(g, real_part(g, x), dtype_real(dtype), events);
        struct node *im = dtype_is_complex(x->dtype)
                              ? cast(g, imaginary_part(g, x), dtype_real(dtype), events)
                              : graph_number(g, dtype_real(dtype), 0);
        return graph_binary(g, OP_COMPLEX, re, im);
    }
    if (dtype_is_complex(x->dtype)) {
        error_set(g->err, "cannot cast %s to %s: the imaginary part would be lost",
                  dtype_name(x->dtype), dtype_name(dtype));
        error_hint(g->err, "take real(x), imag(x) or abs(x) first");
        return NULL;
    }
    if (!cast_is_direct(dtype, x->dtype))
        x = graph_cast(g, x, dtype_is_float(x->dtype) ? DTYPE_F32 : DTYPE_F64);
    return graph_map(g, OP_CAST, events, dtype, &x);
}

struct node *graph_cast(struct graph *g, struct node *x, enum dtype dtype)
{
    return cast(g, x, dtype, EVENTS_IGNORED);
}

struct node *graph_convert(struct graph *g, struct node *x, enum dtype dtype)
{
    return cast(g, x, dtype, EVENTS_COUNT);
}

struct node *graph_widen(struct graph *g, struct node *x)
{
    return x && dtype_is_short_float(x->dtype) ? graph_cast(g, x, DTYPE_F32) : x;
}

struct node *graph_refuse_dtype(struct graph *g, const char *name, enum dtype dtype)
{
    error_set(g->err, "%s is not defined for %s", name, dtype_name(dtype));
    if (dtype_is_complex(dtype))
        error_hint(g->err, "take real(x), imag(x) or abs(x) first");
    else if (dtype == DTYPE_BOOL)
        error_hint(g->err, "use ~ and ^ for logic, or cast first, as in i64(x)");
    return NULL;
}

/* float32 has more than twice the digits of a 16-bit float, so + - * / and sqrt by way of it
 * round as they would directly. What is computed from a storage dtype stays float32. */
static struct node *apply(struct graph *g, enum op op, enum event_rule events,
                          struct node **operands)
{
    int count = op_signature(op)->operand_count;
    enum dtype dtype = operands[0]->dtype;
    bool widened = dtype_is_short_float(dtype) && !op_takes(op, dtype);
    if (!op_takes(op, widened ? DTYPE_F32 : dtype))
        return graph_refuse_dtype(g, op_signature(op)->name, dtype);
    for (int i = 0; i < count && widened; i++)
        operands[i] = graph_widen(g, operands[i]);
    if (!broadcast_together(g, operands, count))
        return NULL;
    struct node *result = graph_map(g, op, events, op_result(op, operands[0]->dtype), operands);
    return dtype_is_half(dtype) && result && result->dtype == DTYPE_F32
               ? graph_cast(g, result, dtype)
               : result;
}

struct node *graph_unary(struct graph *g, enum op op, struct node *x)
{
    if (!x)
        return NULL;
    if (!dtype_is_complex(x->dtype)) {
        if (op == OP_REAL || (op == OP_ABS && x->dtype == DTYPE_BOOL))
            return x;
        if (op == OP_IMAG)
            return graph_broadcast(g, graph_number_like(g, x, 0), x->shape);
    } else if (op == OP_ABS) {
        return graph_binary(g, OP_HYPOT, real_part(g, x), imaginary_part(g, x));
    } else if (op == OP_NEGATE) {
        struct node *re = graph_unary(g, op, real_part(g, x));
        return graph_binary(g, OP_COMPLEX, re, graph_unary(g, op, imaginary_part(g, x)));
    }
    return apply(g, op, EVENTS_COUNT, (struct node *[OP_OPERANDS_MAX]){x});
}

struct node *graph_binary(struct graph *g, enum op op, struct node *a, struct node *b)
{
    if (!a || !b)
        return NULL;
    if (dtype_is_complex(a->dtype) && (op == OP_EQUAL || op == OP_NOT_EQUAL)) {
        struct node *re = graph_binary(g, op, real_part(g, a), real_part(g, b));
        struct node *im = graph_binary(g, op, imaginary_part(g, a), imaginary_part(g, b));
        return graph_binary(g, op == OP_EQUAL ? OP_AND : OP_OR, re, im);
    }
    return apply(g, op, EVENTS_COUNT, (struct node *[OP_OPERANDS_MAX]){a, b});
}

struct node *graph_with(struct graph *g, enum op op, struct node *x, double value)
{
    x = x && dtype_is_storage(x->dtype) ? graph_widen(g, x) : x;
    return graph_binary(g, op, x, graph_number_like(g, x, value));
}

static struct node *choose(struct graph *g, enum event_rule events, struct node *condition,
                           struct node *a, struct node *b)
{
    if (!condition || !a || !b)
        return NULL;
    if (!dtype_is_complex(a->dtype))
        return apply(g, OP_SELECT, events, (struct node *[]){a, b, condition});
    struct node *re = choose(g, events, condition, real_part(g, a), real_part(g, b));
    struct node *im = choose(g, events, condition, imaginary_part(g, a), imaginary_part(g, b));
    return graph_binary(g, OP_COMPLEX, re, im);
}

struct node *graph_select(struct graph *g, struct node *condition, struct node *a, struct node *b)
{
    return choose(g, EVENTS_COUNT, condition, a, b);
}

struct node *graph_where(struct graph *g, struct node *condition, struct node *a, struct node *b)
{
    return choose(g, EVENTS_OF_CHOSEN, condition, a, b);
}

struct node *graph_truth(struct graph *g, struct node *x)
{
    return !x || x->dtype == DTYPE_BOOL ? x : graph_with(g, OP_NOT_EQUAL, x, 0);
}
