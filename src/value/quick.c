/* The kernels are those that a plan would call, so the bytes are the same. */
#include "value/quick.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/sizes.h"
#include "scalar/floating.h"
#include "scalar/signature.h"
#include "tensor/strided.h"
#include "value/loop.h"
#include "value/number.h"

enum { STRETCHED_SIZE_MAX = 2048 }; /* bytes of a scalar's copies; longer operands go in blocks */

/* A loop makes few shapes, so the latest are shared. */
static const struct shape *last_axes(struct context *cx, const struct shape *shape, int first)
{
    static const struct shape scalar;
    int rank = shape->rank - first;
    size_t size = (size_t)rank * sizeof *shape->extent;
    if (rank == 0)
        return &scalar;
    for (size_t i = 0; i < COUNT_OF(cx->shapes) && cx->shapes[i]; i++)
        if (cx->shapes[i]->rank == rank &&
            memcmp(cx->shapes[i]->extent, shape->extent + first, size) == 0)
            return cx->shapes[i];
    struct shape *last = arena_alloc(cx->arena, 1, sizeof *last, cx->err);
    if (!last)
        return NULL;
    last->rank = rank;
    memcpy(last->extent, shape->extent + first, size);
    memmove(cx->shapes + 1, cx->shapes, sizeof cx->shapes - sizeof *cx->shapes);
    return cx->shapes[0] = last;
}

struct node *quick_pick(struct context *cx, struct node *x, int64_t number, int axes)
{
    if (!loop_is_long(cx) || x->count == 0 || x->kind == NODE_CONSTANT)
        return NULL;
    int64_t count = shape_count_between(x->shape, axes, x->shape->rank);
    size_t size = (size_t)count * dtype_size(x->dtype);
    const char *whole = size <= DIRECT_SIZE_MAX ? direct_whole(cx->runner, x) : NULL;
    const struct shape *shape = whole ? last_axes(cx, x->shape, axes) : NULL;
    void *elements;
    struct node *picked =
        shape ? graph_new_elements(cx->graph, x->dtype, shape, count, &elements) : NULL;
    if (picked)
        memcpy(elements, whole + (size_t)number * size, size);
    return picked;
}

const void *quick_elements(const struct node *x)
{
    if (node_is_in_memory(x))
        return direct_is_small(x) ? x->source->memory : NULL;
    return x->kind == NODE_CONSTANT && x->count == 1 ? x->constant : NULL;
}

static bool is_comparison(enum op op)
{
    return op >= OP_EQUAL && op <= OP_LESS_EQUAL;
}

static bool read_real(const struct value *x, double *real)
{
    const wide_int exact_max = (wide_int)1 << DBL_MANT_DIG;
    *real = x->kind == VALUE_REAL ? x->number.re : (double)(int64_t)x->integer;
    return x->kind == VALUE_REAL ||
           (x->kind == VALUE_INTEGER && x->integer <= exact_max && x->integer >= -exact_max);
}

static bool put_integer(struct value *to, enum value_kind kind, wide_int integer)
{
    to->kind = kind;
    to->integer = integer;
    return true;
}

static bool put_real(struct value *to, double real)
{
    to->kind = VALUE_REAL;
    to->number.re = f64_canonical(real);
    to->number.im = 0;
    return true;
}

static bool apply_to_integers(enum op op, wide_int a, wide_int b, struct value *result)
{
    wide_int exact;
    if (is_comparison(op))
        return put_integer(result, VALUE_BOOL,
                           op == OP_EQUAL       ? a == b
                           : op == OP_NOT_EQUAL ? a != b
                           : op == OP_LESS      ? a < b
                                                : a <= b);
    /* A division of 128 bits is a call. */
    if ((op == OP_REMAINDER || op == OP_FLOOR_DIVIDE) && a >= 0 && b > 0 && (a | b) <= INT64_MAX)
        return put_integer(result, VALUE_INTEGER,
                           op == OP_REMAINDER ? (uint64_t)a % (uint64_t)b
                                              : (uint64_t)a / (uint64_t)b);
    return number_try_exactly(op, a, b, &exact) && put_integer(result, VALUE_INTEGER, exact);
}

static bool apply_to_reals(enum op op, double a, double b, struct value *result)
{
    switch (op) {
        /* clang-format off */
    case OP_ADD:        return put_real(result, a + b);
    case OP_SUBTRACT:   return put_real(result, a - b);
    case OP_MULTIPLY:   return put_real(result, a * b);
    case OP_DIVIDE:     return b != 0 && put_real(result, a / b);
    case OP_EQUAL:      return put_integer(result, VALUE_BOOL, a == b);
    case OP_NOT_EQUAL:  return put_integer(result, VALUE_BOOL, a != b);
    case OP_LESS:       return put_integer(result, VALUE_BOOL, a < b);
    case OP_LESS_EQUAL: return put_integer(result, VALUE_BOOL, a <= b);
    default:            return false;
        /* clang-format on */
    }
}

bool quick_numbers(enum op op, bool swaps, struct value *a, const struct value *b)
{
    const struct value *left = swaps ? b : a, *right = swaps ? a : b;
    double x, y;
    if (a->origin || a->is_stored_whole)
        return false;
    if (a->kind == VALUE_INTEGER && b->kind == VALUE_INTEGER && op != OP_DIVIDE)
        return apply_to_integers(op, left->integer, right->integer, a);
    return read_real(left, &x) && read_real(right, &y) && apply_to_reals(op, x, y, a);
}

static bool apply_to_numbers(struct context *cx, enum op op, bool is_inexact, const struct value *a,
                             const struct value *b, struct value *result)
{
    const struct direct_kernels *direct = cx->runner->direct;
    struct value outcome = {VALUE_REAL};
    double x, y;
    if (a->kind == VALUE_INTEGER && b->kind == VALUE_INTEGER && !is_inexact) {
        if (!apply_to_integers(op, a->integer, b->integer, &outcome))
            return false;
    } else if (!read_real(a, &x) || !read_real(b, &y) || !op_takes(op, DTYPE_F64)) {
        return false;
    } else if (!apply_to_reals(op, x, y, &outcome)) {
        direct->map(direct, op, DTYPE_F64, DTYPE_F64, &outcome.number.re, (const void *[]){&x, &y},
                    1);
    }
    *result = outcome;
    return true;
}

/* An operand of a kernel. A weak number is encoded in `element`. */
struct quick_operand {
    const char *elements;
    int64_t count;
    uint64_t element;
};

static bool read_operand(struct context *cx, const struct value *x, const struct node *model,
                         struct quick_operand *operand)
{
    if (x->kind == VALUE_TENSOR) {
        const struct node *node = x->node;
        operand->count = node->count;
        return !x->columns && node->dtype == model->dtype &&
               (operand->elements = quick_elements(node)) &&
               (node->shape == model->shape || node->shape->rank == 0 ||
                shape_equal(node->shape, model->shape));
    }
    double real;
    operand->count = 1;
    operand->elements = (const char *)&operand->element;
    if (model->dtype == DTYPE_F64 && read_real(x, &real)) {
        operand->element = f64_to_bits(f64_canonical(real));
        return true;
    }
    return value_is_number(*x) && x->kind != VALUE_COMPLEX && model->dtype != DTYPE_BOOL &&
           number_keeps_value(*x, model->dtype) &&
           number_encode(cx, *x, model->dtype, &operand->element);
}

/* Returns the flags. At most one operand is a scalar beside a longer one. */
static unsigned run_kernel(const struct direct_kernels *direct, enum op op,
                           const struct node *model, const struct quick_operand *operands,
                           char *result)
{
    _Alignas(DTYPE_MAX_SIZE) char stretched[STRETCHED_SIZE_MAX];
    size_t size = dtype_size(model->dtype), result_size = dtype_size(op_result(op, model->dtype));
    int scalar = operands[0].count < model->count ? 0 : operands[1].count < model->count ? 1 : -1;
    size_t count = (size_t)model->count, block = count;
    if (scalar >= 0) {
        block = count * size <= sizeof stretched ? count : sizeof stretched / size;
        strided_fill(stretched, operands[scalar].elements, size, (int64_t)block);
    }
    unsigned flags = 0;
    for (size_t done = 0; done < count; done += block) {
        const void *both[] = {scalar == 0 ? stretched : operands[0].elements + done * size,
                              scalar == 1 ? stretched : operands[1].elements + done * size};
        flags |= direct->map(direct, op, model->dtype, model->dtype, result + done * result_size,
                             both, count - done < block ? count - done : block);
    }
    return flags;
}

static bool apply_to_tensors(struct context *cx, enum op op, bool is_inexact, const struct value *a,
                             const struct value *b, struct value *result)
{
    const struct node *model =
        b->kind == VALUE_TENSOR && (a->kind != VALUE_TENSOR || a->node->shape->rank == 0) ? b->node
                                                                                          : a->node;
    enum dtype dtype = model->dtype;
    bool is_float = dtype == DTYPE_F32 || dtype == DTYPE_F64;
    bool is_logic = op == OP_INVERT || (op >= OP_AND && op <= OP_XOR);
    if (op == OP_POW && a->kind == VALUE_TENSOR && value_is_number(*b)) {
        if (b->kind == VALUE_COMPLEX || (b->kind == VALUE_REAL && !is_float))
            return false;
        if (number_real(*b) == 2) {
            op = OP_MULTIPLY;
            b = a;
        }
    }
    struct quick_operand operands[2];
    if (!(is_float || (dtype_is_integer(dtype) && !is_inexact) ||
          (dtype == DTYPE_BOOL && is_logic)) ||
        !op_takes(op, dtype) || !read_operand(cx, a, model, &operands[0]) ||
        !read_operand(cx, b, model, &operands[1]))
        return false;
    void *elements;
    struct node *node =
        graph_new_elements(cx->graph, op_result(op, dtype), model->shape, model->count, &elements);
    if (!node || run_kernel(cx->runner->direct, op, model, operands, elements) != 0)
        return false;
    cx->runner->direct_steps++;
    *result = (struct value){VALUE_TENSOR,
                             (a->is_stored_whole || b->is_stored_whole) && node->dtype < DTYPE_F16,
                             .node = node};
    return true;
}

bool quick_apply(struct context *cx, enum op op, bool is_inexact, const struct value *a,
                 const struct value *b, struct value *result)
{
    if (cx->is_check && (is_comparison(op) || op == OP_AND))
        return false;
    if (a->kind != VALUE_TENSOR && b->kind != VALUE_TENSOR)
        return apply_to_numbers(cx, op, is_inexact, a, b, result);
    return loop_is_long(cx) && apply_to_tensors(cx, op, is_inexact, a, b, result);
}
