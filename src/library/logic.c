/* Comparisons, logic, and tests of what a float is. */

#include "library/operands.h"
#include "scalar/half.h"
#include "value/number.h"

/* `x.dtype == f32` and `key != "bias"` compare what is not a tensor. */
static bool is_label(struct value value)
{
    return value.kind == VALUE_STRING || value.kind == VALUE_DTYPE;
}

static bool compare_labels(struct call *call, bool *same)
{
    struct value a = call->arguments[0], b = call->arguments[1];
    enum dtype left = DTYPE_BOOL, right = DTYPE_BOOL;
    if (a.kind == VALUE_STRING && b.kind == VALUE_STRING) {
        *same = strcmp(a.string, b.string) == 0;
        return true;
    }
    bool read = argument_dtype(call, 0, &left) && argument_dtype(call, 1, &right);
    *same = left == right;
    return read;
}

static bool call_compare(struct call *call, struct value *result)
{
    enum op op = (enum op)(call->function->detail & ~SWAPS_OPERANDS);
    bool swapped = call->function->detail & SWAPS_OPERANDS;
    const char *symbol = op == OP_EQUAL       ? "=="
                         : op == OP_NOT_EQUAL ? "!="
                         : op == OP_LESS      ? (swapped ? ">" : "<")
                                              : (swapped ? ">=" : "<=");
    struct value a = call->arguments[0], b = call->arguments[1];
    if (op <= OP_NOT_EQUAL && is_label(a) && is_label(b)) {
        bool same, compared = compare_labels(call, &same);
        *result = value_bool(same == (op == OP_EQUAL));
        return compared;
    }
    if (!convert_to_operand(call->cx, &a) || !convert_to_operand(call->cx, &b) ||
        !value_tensor(formula_compare(call->cx, op, swapped ? b : a, swapped ? a : b), result))
        return false;
    if (value_is_number(a) && value_is_number(b) &&
        !number_force_weak(call->cx, result->node, result))
        return false;
    call->comparison = (struct comparison){*result, *result, a, b, .relation = symbol};
    return true;
}

static bool call_logical(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *a = graph_truth(g, argument_tensor(call, 0));
    if (!a || call->count == 1)
        return value_tensor(formula_not(g, a), result);
    struct node *b = graph_truth(g, argument_tensor(call, 1));
    return value_tensor(graph_binary(g, (enum op)call->function->detail, a, b), result);
}

static bool call_where(struct call *call, struct value *result)
{
    struct node *condition = graph_truth(call->g, argument_tensor(call, 0)), *x[2];
    return condition && operands_promote(call, 1, 2, PROMOTE_PLAINLY, x) &&
           value_tensor(graph_where(call->g, condition, x[0], x[1]), result);
}

static bool call_isclose(struct call *call, struct value *result)
{
    if (!value_tensor(formula_is_close(call), result))
        return false;
    call->comparison = (struct comparison){*result, *result, call->arguments[0], call->arguments[1],
                                           .relation = "close to"};
    return true;
}

static bool call_isnan(struct call *call, struct value *result)
{
    return value_tensor(formula_is_nan(call->g, argument_tensor(call, 0)), result);
}

static bool call_isfinite(struct call *call, struct value *result)
{
    return value_tensor(formula_is_finite(call->g, argument_tensor(call, 0)), result);
}

static bool call_signbit(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    return x && value_tensor(x->dtype < DTYPE_F16 ? graph_with(call->g, OP_LESS, x, 0)
                                                  : graph_unary(call->g, OP_SIGNBIT, x),
                             result);
}

static bool call_float_bits(struct call *call, struct value *result)
{
    struct node *x = argument_tensor(call, 0);
    return x && value_tensor(dtype_is_float(x->dtype)
                                 ? graph_unary(call->g, OP_BITS, x)
                                 : graph_refuse_dtype(call->g, "float_bits", x->dtype),
                             result);
}

static const struct function rows[] = {
    {"equal", "x, y", call_compare, OP_EQUAL,
     "x == y. Integers are compared exactly, with floats too.", "equal([1, 2], 2)", "[false,true]",
     TRAIT_OPERATION},
    {"not_equal", "x, y", call_compare, OP_NOT_EQUAL, "x != y.", "not_equal([1, nan], [1, nan])",
     "[false,true]", TRAIT_OPERATION},
    {"less", "x, y", call_compare, OP_LESS, "x < y.", "less([1, 2], 2)", "[true,false]",
     TRAIT_OPERATION},
    {"less_equal", "x, y", call_compare, OP_LESS_EQUAL, "x <= y.", "less_equal([2, 3], 2)",
     "[true,false]", TRAIT_OPERATION},
    {"greater", "x, y", call_compare, OP_LESS | SWAPS_OPERANDS, "x > y.", "greater([2, 3], 2)",
     "[false,true]", TRAIT_OPERATION},
    {"greater_equal", "x, y", call_compare, OP_LESS_EQUAL | SWAPS_OPERANDS, "x >= y.",
     "greater_equal([1, 2], 2)", "[false,true]", TRAIT_OPERATION},
    {"isclose", "x, y, rtol=1e-05, atol=1e-08, equal_nan=false", call_isclose, 0,
     "abs(x - y) <= atol + rtol * abs(y). An infinity is close only to itself.",
     "isclose([1, 2], 1.000001)", "[true,false]"},
    {"logical_and", "x, y", call_logical, OP_AND, "x and y. What is not zero is true.",
     "logical_and([0, 2], 1)", "[false,true]"},
    {"logical_or", "x, y", call_logical, OP_OR, "x or y.", "logical_or([0, 2], 0)", "[false,true]"},
    {"logical_xor", "x, y", call_logical, OP_XOR, "Whether exactly one of x and y is true.",
     "logical_xor([0, 2], 1)", "[true,false]"},
    {"logical_not", "x", call_logical, 0, "not x.", "logical_not([0, 2])", "[true,false]"},
    {"where", "condition, x, y", call_where, 0,
     "x where the condition is true, and y elsewhere. An overflow or a division by zero in an "
     "element that is not chosen is no error. "
     "With the condition alone it is `nonzero`.",
     "where([true, false], 1, [8, 9])", "[1,9]", TRAIT_MOVES},
    {"isnan", "x", call_isnan, 0, "Whether x is NaN.", "isnan([1, nan])", "[false,true]"},
    {"isfinite", "x", call_isfinite, 0, "Whether x is neither NaN nor infinite.",
     "isfinite([1, inf])", "[true,false]"},
    {"signbit", "x", call_signbit, 0, "Whether the sign bit is set.", "signbit([0.0, -0.0])",
     "[false,true]"},
    {"float_bits", "x", call_float_bits, 0,
     "The bits of a float, as an unsigned integer of its width.", "float_bits(f16([1, -0.0]))",
     "[15360,32768]", TRAIT_MOVES},
};

const struct function_group logic_functions =
    FUNCTION_GROUP("Comparison and logic", rows, TRAIT_ELEMENTWISE);
