/* Weak numbers. */
#include "value/number.h"

#include <stdlib.h>

#include "scalar/cast.h"
#include "tensor/dtypes.h"
#include "tensor/floats.h"
#include "value/loop.h"

enum { WIDE_BITS = 128 };

struct integer_text integer_text(wide_int integer)
{
    struct integer_text result;
    char *end = result.text + sizeof result.text, *at = end;
    *--at = '\0';
    for (wide_int rest = integer; rest != 0 || !*at; rest /= 10)
        *--at = (char)('0' + abs((int)(rest % 10)));
    if (integer < 0)
        *--at = '-';
    memmove(result.text, at, (size_t)(end - at));
    return result;
}

bool number_check_width(struct context *cx, struct value number)
{
    if (number.kind != VALUE_INTEGER ||
        (number.integer >= INT64_MIN && number.integer <= UINT64_MAX))
        return true;
    error_set(cx->err, "integer overflow: %s does not fit in 64 bits",
              integer_text(number.integer).text);
    return error_hint(cx->err, "make it a float, as in 2.0 ** 64, or write str(n) for its digits");
}

wide_int integer_highest(enum dtype dtype)
{
    if (dtype == DTYPE_BOOL)
        return 1;
    return ((wide_int)1 << (8 * dtype_size(dtype) - dtype_is_signed(dtype))) - 1;
}

wide_int integer_lowest(enum dtype dtype)
{
    return dtype_is_signed(dtype) ? -integer_highest(dtype) - 1 : 0;
}

enum dtype number_dtype(struct value number)
{
    if (number.kind == VALUE_INTEGER)
        return number.integer > INT64_MAX ? DTYPE_U64 : DTYPE_I64;
    return number.kind == VALUE_BOOL   ? DTYPE_BOOL
           : number.kind == VALUE_REAL ? DTYPE_F64
                                       : DTYPE_C128;
}

double number_real(struct value number)
{
    return number.kind <= VALUE_INTEGER ? (double)number.integer : number.number.re;
}

bool number_fits(struct value number, enum dtype dtype)
{
    if (dtype_is_complex(dtype) || dtype_is_float(dtype))
        return number.kind != VALUE_COMPLEX || dtype_is_complex(dtype);
    return number.kind <= VALUE_INTEGER && number.integer >= integer_lowest(dtype) &&
           number.integer <= integer_highest(dtype);
}

bool number_keeps_value(struct value number, enum dtype dtype)
{
    enum dtype part = dtype_real(dtype);
    if (!number_fits(number, dtype) || dtype < DTYPE_F16)
        return number_fits(number, dtype);
    if (number.kind > VALUE_INTEGER)
        return float_holds(part, number.number.re) &&
               (number.kind == VALUE_REAL || float_holds(part, number.number.im));
    double rounded = float_round(part, (double)number.integer);
    return fabs(rounded) < 0x1p127 && (wide_int)rounded == number.integer;
}

static bool encode_float(struct context *cx, double value, enum dtype dtype, void *element)
{
    uint64_t bits = float_encode(dtype, value);
    memcpy(element, &bits, dtype_size(dtype));
    return float_holds(dtype, value) || run_raise(cx->runner, FLAGS_OF_BAD_CAST(dtype), cx->err);
}

bool number_encode(struct context *cx, struct value number, enum dtype dtype, void *element)
{
    if (!number_fits(number, dtype)) {
        if (!number_check_width(cx, number))
            return false;
        if (number.kind > VALUE_INTEGER)
            return error_set(cx->err, "%s does not fit %s", value_kind_name(number),
                             dtype_name(dtype));
        error_set(cx->err, "the integer %s is out of range for %s",
                  integer_text(number.integer).text, dtype_name(dtype));
        return error_hint(cx->err,
                          "cast the tensor to a wider dtype first, as in i64(x) or f64(x)");
    }
    if (dtype < DTYPE_F16) {
        uint64_t bits = (uint64_t)number.integer;
        memcpy(element, &bits, dtype_size(dtype));
        return true;
    }
    enum dtype part = dtype_real(dtype);
    return encode_float(cx, number_real(number), part, element) &&
           (!dtype_is_complex(dtype) ||
            encode_float(cx, number.kind == VALUE_COMPLEX ? number.number.im : 0, part,
                         (char *)element + dtype_size(part)));
}

/* For a dtype that is not complex. */
static uint64_t load_bits(const void *element, enum dtype dtype)
{
    uint64_t bits = 0;
    memcpy(&bits, element, dtype_size(dtype) < sizeof bits ? dtype_size(dtype) : sizeof bits);
    return bits;
}

struct value number_decode(enum dtype dtype, const void *element)
{
    enum dtype part = dtype_real(dtype);
    uint64_t bits = load_bits(element, part);
    if (dtype == DTYPE_BOOL)
        return value_bool(bits);
    if (dtype_is_integer(dtype))
        return value_integer(bits > integer_highest(dtype) ? bits + 2 * integer_lowest(dtype)
                                                           : bits);
    if (dtype == part)
        return value_real(float_decode(part, bits));
    uint64_t second = load_bits((const char *)element + dtype_size(part), part);
    return (struct value){VALUE_COMPLEX,
                          .number = {float_decode(part, bits), float_decode(part, second)}};
}

struct node *number_node(struct context *cx, struct value number, enum dtype dtype)
{
    unsigned char element[DTYPE_MAX_SIZE];
    /* As a cast, its event counts only where it is used. */
    if (number.kind <= VALUE_REAL && dtype_is_float(dtype) &&
        !float_holds(dtype, number_real(number)))
        return graph_convert(cx->graph, graph_number(cx->graph, DTYPE_F64, number_real(number)),
                             dtype);
    if (!number_encode(cx, number, dtype, element))
        return NULL;
    return graph_constant(cx->graph, dtype, &(struct shape){0}, element);
}

/* A loop asks for one item after another, and those of a range or of memory need no plan. */
bool number_force(struct context *cx, struct node *node, struct value *number)
{
    if (!node)
        return false;
    int64_t place = 0;
    if (node->kind == NODE_VIEW &&
        (node->inputs[0]->kind == NODE_IOTA || node_is_in_memory(node->inputs[0]))) {
        place = node->view->access.offset;
        node = node->inputs[0];
    }
    const void *small =
        loop_is_long(cx) && !node_is_in_memory(node) && place == 0 && node->count == 1
            ? direct_elements(cx->runner, node)
            : NULL;
    if (small) {
        *number = number_decode(node->dtype, small);
    } else if (node->kind == NODE_IOTA) {
        *number = value_integer(place);
    } else if (node->kind == NODE_CONSTANT) {
        *number = number_decode(node->dtype, node->constant);
    } else if (node_is_in_memory(node) || run_force(cx->runner, &node, 1, RUN_AGAIN, cx->err)) {
        const char *elements = node->source->memory;
        *number = number_decode(node->dtype, elements + (size_t)place * dtype_size(node->dtype));
    } else {
        return false;
    }
    return true;
}

bool number_force_weak(struct context *cx, struct node *node, struct value *number)
{
    int64_t steps = cx->runner->direct_steps;
    direct_elements(cx->runner, node);
    cx->runner->direct_steps = steps;
    return number_force(cx, node, number);
}

/* These say whether the result overflows. */
static bool power(wide_int base, wide_int exponent, wide_int *result)
{
    bool overflows = false;
    for (*result = 1; exponent > 0 && !overflows; exponent /= 2) {
        if (exponent % 2 == 1)
            overflows = __builtin_mul_overflow(*result, base, result);
        if (exponent > 1)
            overflows |= __builtin_mul_overflow(base, base, &base);
    }
    return overflows;
}

static bool divide(enum op op, wide_int a, wide_int b, wide_int *result)
{
    *result = 0;
    if (b == 0 || b == -1)
        return b == -1 && op == OP_FLOOR_DIVIDE && __builtin_sub_overflow(0, a, result);
    wide_int quotient = a == (int64_t)a && b == (int64_t)b ? (int64_t)a / (int64_t)b : a / b;
    wide_int rest = a - quotient * b;
    bool floors = op != OP_FMOD && rest != 0 && (a < 0) != (b < 0);
    *result = op == OP_FLOOR_DIVIDE ? quotient - floors : rest + (floors ? b : 0);
    return false;
}

static bool shift_left(wide_int a, wide_int b, wide_int *result)
{
    *result = 0;
    return a != 0 && (power(2, b, result) || __builtin_mul_overflow(a, *result, result));
}

enum exact_outcome { EXACT, EXACT_OVERFLOW, EXACT_UNDEFINED };

static enum exact_outcome calculate(enum op op, wide_int a, wide_int b, wide_int *result)
{
    switch (op) {
        /* clang-format off */
    case OP_NEGATE:     return __builtin_sub_overflow(0, a, result);
    case OP_ABS:        return __builtin_mul_overflow(a, a < 0 ? -1 : 1, result);
    case OP_ADD:        return __builtin_add_overflow(a, b, result);
    case OP_SUBTRACT:   return __builtin_sub_overflow(a, b, result);
    case OP_MULTIPLY:   return __builtin_mul_overflow(a, b, result);
    case OP_POW:        return b < 0 ? EXACT_UNDEFINED : power(a, b, result);
    case OP_SHIFT_LEFT: return b < 0 ? EXACT_UNDEFINED : shift_left(a, b, result);
    case OP_INVERT:     *result = ~a; return EXACT;
    case OP_SIGN:       *result = (a > 0) - (a < 0); return EXACT;
    case OP_MINIMUM:    *result = a < b ? a : b; return EXACT;
    case OP_MAXIMUM:    *result = a > b ? a : b; return EXACT;
    case OP_AND:        *result = a & b; return EXACT;
    case OP_OR:         *result = a | b; return EXACT;
    case OP_XOR:        *result = a ^ b; return EXACT;
        /* clang-format on */
    case OP_SHIFT_RIGHT:
        *result = a >> (b >= 0 && b < WIDE_BITS ? (int)b : WIDE_BITS - 1);
        return EXACT;
    case OP_FLOOR_DIVIDE:
    case OP_REMAINDER:
    case OP_FMOD:
        return divide(op, a, b, result);
    default:
        return EXACT_UNDEFINED;
    }
}

static bool divides_by_zero(enum op op, wide_int b)
{
    return b == 0 && op >= OP_FLOOR_DIVIDE && op <= OP_FMOD;
}

bool number_try_exactly(enum op op, wide_int a, wide_int b, wide_int *result)
{
    return calculate(op, a, b, result) == EXACT && !divides_by_zero(op, b);
}

bool number_calculate(struct context *cx, enum op op, wide_int a, wide_int b, struct value *result,
                      bool *done)
{
    wide_int exact = 0;
    enum exact_outcome outcome = calculate(op, a, b, &exact);
    if (!(*done = outcome != EXACT_UNDEFINED))
        return true;
    if (divides_by_zero(op, b) && !run_raise(cx->runner, FLAG_ZERO_DIVISOR, cx->err))
        return false;
    if (outcome == EXACT_OVERFLOW) {
        error_set(cx->err, "integer overflow: the result does not fit in 128 bits");
        return error_hint(cx->err, "make one of the numbers a float, as in 2.0 ** 128");
    }
    *result = value_integer(exact);
    return true;
}
