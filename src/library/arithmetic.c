/* Arithmetic, rounding and bits: the elementwise functions that are exact. */
#include <float.h>

#include "library/call/call.h"
#include "library/operands.h"
#include "value/number.h"

/* Weak integers are calculated exactly; so are bools among them, which count as 0 and 1. */
static bool try_integers(struct call *call, enum op op, struct value *result, bool *done)
{
    struct value a = call->arguments[0], b = call->arguments[call->count - 1];
    *done = false;
    if (!value_is_number(a) || !value_is_number(b) ||
        (a.kind > b.kind ? a.kind : b.kind) != VALUE_INTEGER)
        return true;
    call->has_event = b.integer == 0 && op >= OP_FLOOR_DIVIDE && op <= OP_FMOD &&
                      !(call->cx->runner->allowed & FLAG_ZERO_DIVISOR);
    return call->has_event || number_calculate(call->cx, op, a.integer, b.integer, result, done);
}

static bool apply_op(struct call *call, enum promotion promotion, struct value *result)
{
    bool done;
    return try_integers(call, (enum op)call->function->detail, result, &done) &&
           (done || operands_apply(call, promotion, result));
}

static bool call_op(struct call *call, struct value *result)
{
    return apply_op(call, PROMOTE_PLAINLY, result);
}

/* A bound on this `side` of zero that overflows the dtype excludes nothing, like an infinity. */
static void open_bound(struct value *bound, enum dtype dtype, double side)
{
    if (value_is_number(*bound) && dtype_is_float(dtype) && bound->kind != VALUE_COMPLEX &&
        number_real(*bound) * side > 0 &&
        !number_keeps_value(value_real(number_real(*bound)), dtype))
        *bound = value_real(side * INFINITY);
}

static bool call_extreme(struct call *call, struct value *result)
{
    enum dtype dtype;
    if (!convert_promote(call->cx, call->arguments, 2, &dtype))
        return false;
    for (int i = 0; i < 2; i++)
        open_bound(&call->arguments[i], dtype, call->function->detail == OP_MINIMUM ? 1 : -1);
    return call_op(call, result);
}

static bool call_numeric_op(struct call *call, struct value *result)
{
    return apply_op(call, PROMOTE_TO_NUMBER, result);
}

static bool call_pow(struct call *call, struct value *result)
{
    struct value base = call->arguments[0], exponent = call->arguments[1];
    bool negative = exponent.kind == VALUE_INTEGER && exponent.integer < 0;
    if (value_is_number(base))
        return negative ? call_inexact_op(call, result) : call_numeric_op(call, result);
    if (!value_is_number(exponent) || exponent.kind == VALUE_COMPLEX || number_real(exponent) != 2)
        return call_numeric_op(call, result);
    struct node *x[2];
    return operands_promote(call, 0, 2, PROMOTE_TO_NUMBER, x) &&
           value_tensor(graph_binary(call->g, OP_MULTIPLY, x[0], x[0]), result);
}

static bool call_square(struct call *call, struct value *result)
{
    struct node *x;
    if (value_is_number(call->arguments[0]))
        return call_simply(call->cx, "multiply", call->arguments[0], &call->arguments[0], result);
    return operands_promote(call, 0, 1, PROMOTE_TO_NUMBER, &x) &&
           value_tensor(graph_binary(call->g, OP_MULTIPLY, x, x), result);
}

static bool call_positive(struct call *call, struct value *result)
{
    *result = call->arguments[0];
    return convert_to_operand(call->cx, result);
}

/* Spares the commonest literal of all, a negative float, a run of the executor. */
static bool call_negative(struct call *call, struct value *result)
{
    if (call->arguments[0].kind != VALUE_REAL)
        return call_op(call, result);
    *result = value_real(-call->arguments[0].number.re);
    return true;
}

static bool call_reciprocal(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *x;
    return operands_promote(call, 0, 1, PROMOTE_TO_INEXACT, &x) &&
           value_tensor(dtype_is_complex(x->dtype)
                            ? graph_unary(g, OP_RECIPROCAL, x)
                            : graph_binary(g, OP_DIVIDE, graph_number_like(g, x, 1), x),
                        result);
}

static bool call_rounding(struct call *call, struct value *result)
{
    struct node *x;
    return operands_promote(call, 0, 1, PROMOTE_PLAINLY, &x) &&
           value_tensor(
               x->dtype < DTYPE_F16 ? x : graph_unary(call->g, (enum op)call->function->detail, x),
               result);
}

/* As NumPy: scale, round and scale back. What the scaling makes too large for a fraction has no
 * such digits anyway, and scaling back could change it. */
static struct node *round_float(struct graph *g, struct node *x, int64_t decimals)
{
    if (dtype_is_complex(x->dtype)) {
        struct node *re = graph_unary(g, OP_REAL, x), *im = graph_unary(g, OP_IMAG, x);
        if (!re || !im || !(re = round_float(g, re, decimals)))
            return NULL;
        return graph_binary(g, OP_COMPLEX, re, round_float(g, im, decimals));
    }
    if (decimals == 0)
        return graph_unary(g, OP_RINT, x);
    double scale = 1;
    for (int64_t i = 0; (i < decimals || i + decimals < 0) && scale < INFINITY; i++)
        scale *= 10;
    struct node *wide = graph_widen(g, x);
    struct node *scaled = graph_with(g, decimals > 0 ? OP_MULTIPLY : OP_DIVIDE, wide, scale);
    struct node *whole = graph_unary(g, OP_RINT, scaled);
    struct node *rounded = graph_with(g, decimals > 0 ? OP_DIVIDE : OP_MULTIPLY, whole, scale);
    rounded = graph_select(g, graph_truth(g, whole), rounded, whole);
    double whole_from = ldexp(1, x->dtype == DTYPE_F64 ? DBL_MANT_DIG : FLT_MANT_DIG);
    struct node *has_digits = graph_with(g, OP_LESS, graph_unary(g, OP_ABS, scaled), whole_from);
    return graph_cast(g, graph_select(g, has_digits, rounded, wide), x->dtype);
}

/* To a multiple of a power of ten, ties to the even one, without leaving the integers. */
static struct node *round_integer(struct context *cx, struct node *x, int64_t decimals)
{
    struct graph *g = cx->graph;
    wide_int unit = 1;
    for (; decimals < 0 && unit <= integer_highest(x->dtype); decimals++)
        unit *= 10;
    if (unit == 1)
        return x;
    if (unit > integer_highest(x->dtype)) {
        error_set(cx->err, "round: that power of ten is out of range for the dtype");
        error_hint(cx->err, "cast to a wider dtype first, as in i64(x) or f64(x)");
        return NULL;
    }
    struct node *step = number_node(cx, value_integer(unit), x->dtype);
    struct node *half = number_node(cx, value_integer(unit / 2), x->dtype);
    struct node *below = graph_binary(g, OP_FLOOR_DIVIDE, x, step);
    struct node *tie = graph_binary(g, OP_SUBTRACT, half, graph_with(g, OP_AND, below, 1));
    struct node *up = graph_binary(g, OP_LESS, tie, graph_binary(g, OP_REMAINDER, x, step));
    return graph_binary(g, OP_MULTIPLY, graph_binary(g, OP_ADD, below, graph_cast(g, up, x->dtype)),
                        step);
}

static bool call_round(struct call *call, struct value *result)
{
    struct node *x;
    int64_t decimals;
    return operands_promote(call, 0, 1, PROMOTE_PLAINLY, &x) &&
           argument_integer(call, 1, &decimals) &&
           value_tensor(x->dtype < DTYPE_F16 ? round_integer(call->cx, x, decimals)
                                             : round_float(call->g, x, decimals),
                        result);
}

static bool call_clip(struct call *call, struct value *result)
{
    bool has_low = !argument_is_none(call, 1), has_high = !argument_is_none(call, 2);
    if (!has_low)
        call->arguments[1] = call->arguments[2];
    struct node *x[3] = {0};
    enum dtype dtype;
    if (!convert_promote(call->cx, call->arguments, 1 + has_low + has_high, &dtype))
        return false;
    if (has_low)
        open_bound(&call->arguments[1], dtype, -1);
    open_bound(&call->arguments[1 + has_low], dtype, 1);
    if (!operands_promote(call, 0, 1 + has_low + has_high, PROMOTE_PLAINLY, x))
        return false;
    struct node *raised = has_low ? graph_binary(call->g, OP_MAXIMUM, x[0], x[1]) : x[0];
    return value_tensor(
        has_high ? graph_binary(call->g, OP_MINIMUM, raised, x[1 + has_low]) : raised, result);
}

static const struct function rows[] = {
    {"add", "x, y", call_op, OP_ADD, "x + y. Integer overflow is an error.", "add([1, 2], 10)",
     "[11,12]", TRAIT_OPERATION},
    {"subtract", "x, y", call_op, OP_SUBTRACT, "x - y.", "subtract([1, 2], 10)", "[-9,-8]",
     TRAIT_OPERATION},
    {"multiply", "x, y", call_op, OP_MULTIPLY, "x * y.", "multiply([1, 2], 2.5)", "[2.5,5.0]",
     TRAIT_OPERATION},
    {"divide true_divide", "x, y", call_inexact_op, OP_DIVIDE, "x / y. Integers give float64.",
     "divide([1, 2], 4)", "[0.25,0.5]", TRAIT_OPERATION},
    {"floor_divide", "x, y", call_numeric_op, OP_FLOOR_DIVIDE,
     "x // y: the quotient that goes with `remainder`.", "floor_divide([7, -7], 2)", "[3,-4]",
     TRAIT_OPERATION},
    {"remainder mod", "x, y", call_numeric_op, OP_REMAINDER,
     "x % y, exactly, with the sign of y. An integer divisor of 0 is an error.",
     "remainder([10, -20, 30], 7)", "[3,1,2]", TRAIT_OPERATION},
    {"fmod", "x, y", call_numeric_op, OP_FMOD, "The exact remainder with the sign of x.",
     "fmod([10, -20], 7)", "[3,-6]", TRAIT_OPERATION},
    {"pow power", "x, y", call_pow, OP_POW,
     "x ** y. An integer tensor to a negative integer power is an error.", "pow([2, 3], 3)",
     "[8,27]", TRAIT_OPERATION},
    {"square", "x", call_square, 0, "x * x.", "square([3, -4])", "[9,16]"},
    {"reciprocal", "x", call_reciprocal, 0, "1 / x. Integers give float64.", "reciprocal([2, 4])",
     "[0.5,0.25]"},
    {"negative", "x", call_negative, OP_NEGATE, "-x.", "negative([1, -2])", "[-1,2]",
     TRAIT_OPERATION},
    {"positive", "x", call_positive, 0, "+x.", "positive([1, -2])", "[1,-2]"},
    {"abs absolute", "x", call_op, OP_ABS, "The magnitude; real for complex x.", "abs([-2, 3+4j])",
     "[2.0,5.0]", TRAIT_OPERATION},
    {"sign", "x", call_op, OP_SIGN, "-1, 0 or 1; x / abs(x) for complex x.", "sign([-3, 0, 2])",
     "[-1,0,1]", TRAIT_OPERATION},
    {"copysign", "x, y", call_inexact_op, OP_COPYSIGN, "The magnitude of x with the sign of y.",
     "copysign([1, 2], -0.0)", "[-1.0,-2.0]", TRAIT_OPERATION},
    {"nextafter", "x, y", call_inexact_op, OP_NEXTAFTER,
     "The float next to x in the direction of y.", "nextafter(f32(1), 2)", "1.0000001",
     TRAIT_OPERATION},
    {"minimum", "x, y", call_extreme, OP_MINIMUM,
     "The smaller of each pair. NaN wins, and -0.0 is below 0.0.", "minimum([1, 5], 3)", "[1,3]",
     TRAIT_OPERATION},
    {"maximum", "x, y", call_extreme, OP_MAXIMUM,
     "The larger of each pair. NaN wins, and 0.0 is above -0.0.", "maximum([1, 5], 3)", "[3,5]",
     TRAIT_OPERATION},
    {"clip clamp", "x, min=None, max=None", call_clip, 0, "x held between the bounds.",
     "clip([-5, 2, 9], 0, 6)", "[0,2,6]"},
    {"floor", "x", call_rounding, OP_FLOOR, "Round down.", "floor([-1.5, 1.5])", "[-2.0,1.0]",
     TRAIT_OPERATION},
    {"ceil", "x", call_rounding, OP_CEIL, "Round up.", "ceil([-1.5, 1.5])", "[-1.0,2.0]",
     TRAIT_OPERATION},
    {"trunc fix", "x", call_rounding, OP_TRUNC, "Round toward zero.", "trunc([-1.5, 1.5])",
     "[-1.0,1.0]", TRAIT_OPERATION},
    {"rint", "x", call_inexact_op, OP_RINT, "Round to the nearest whole float, ties to even.",
     "rint([0.5, 1.5])", "[0.0,2.0]", TRAIT_OPERATION},
    {"round around", "x, decimals=0", call_round, 0, "Round to a number of decimals, ties to even.",
     "round([1.26, 2.5], 1)", "[1.3,2.5]"},
    {"bitwise_and", "x, y", call_op, OP_AND, "x & y, on integers and bools.",
     "bitwise_and([12, 5], 6)", "[4,4]", TRAIT_OPERATION},
    {"bitwise_or", "x, y", call_op, OP_OR, "x | y.", "bitwise_or([12, 5], 6)", "[14,7]",
     TRAIT_OPERATION},
    {"bitwise_xor", "x, y", call_op, OP_XOR, "x ^ y.", "bitwise_xor([12, 5], 6)", "[10,3]",
     TRAIT_OPERATION},
    {"bitwise_invert invert bitwise_not", "x", call_op, OP_INVERT, "~x.", "bitwise_invert([0, 5])",
     "[-1,-6]", TRAIT_OPERATION},
    {"bitwise_left_shift left_shift", "x, y", call_numeric_op, OP_SHIFT_LEFT,
     "x << y. Bits that leave are lost, which is no error.", "bitwise_left_shift([1, 3], 4)",
     "[16,48]", TRAIT_OPERATION},
    {"bitwise_right_shift right_shift", "x, y", call_numeric_op, OP_SHIFT_RIGHT,
     "x >> y, keeping the sign.", "bitwise_right_shift([16, -16], 2)", "[4,-4]", TRAIT_OPERATION},
};

const struct function_group arithmetic_functions =
    FUNCTION_GROUP("Arithmetic", rows, TRAIT_ELEMENTWISE);
