/* Roots, exponentials, trigonometry, activations, and the parts of complex numbers. */
#include "library/operands.h"
#include "tensor/dtypes.h"

static bool call_part(struct call *call, struct value *result)
{
    return value_tensor(
        graph_unary(call->g, (enum op)call->function->detail, argument_tensor(call, 0)), result);
}

static bool call_conj(struct call *call, struct value *result)
{
    struct graph *g = call->g;
    struct node *z = argument_tensor(call, 0);
    if (!z || !dtype_is_complex(z->dtype))
        return value_tensor(z, result);
    struct node *im = graph_unary(g, OP_NEGATE, graph_unary(g, OP_IMAG, z));
    return value_tensor(graph_binary(g, OP_COMPLEX, graph_unary(g, OP_REAL, z), im), result);
}

static bool call_complex(struct call *call, struct value *result)
{
    struct node *parts[2];
    if (!operands_promote(call, 0, 2, PROMOTE_TO_INEXACT, parts))
        return false;
    if (dtype_is_complex(parts[0]->dtype))
        return error_set(call->cx->err, "the parts of a complex number must be real, not %s",
                         dtype_name(parts[0]->dtype));
    return value_tensor(graph_binary(call->g, OP_COMPLEX, parts[0], parts[1]), result);
}

static const struct function rows[] = {
    {"sqrt", "x", call_inexact_op, OP_SQRT, "The square root. Takes complex x.", "sqrt([4, 2])",
     "[2.0,1.4142135623730951]", TRAIT_OPERATION},
    {"rsqrt", "x", call_inexact_op, OP_RSQRT, "1 / sqrt(x).", "rsqrt([4, 16])", "[0.5,0.25]",
     TRAIT_OPERATION},
    {"cbrt", "x", call_inexact_op, OP_CBRT, "The cube root.", "cbrt([27, -8])", "[3.0,-2.0]",
     TRAIT_OPERATION},
    {"hypot", "x, y", call_inexact_op, OP_HYPOT, "sqrt(x*x + y*y), without overflow on the way.",
     "hypot(3, 4)", "5.0", TRAIT_OPERATION},
    {"exp", "x", call_inexact_op, OP_EXP, "e ** x. Takes complex x.", "exp([0, 1])",
     "[1.0,2.718281828459045]", TRAIT_OPERATION},
    {"exp2", "x", call_inexact_op, OP_EXP2, "2 ** x.", "exp2([3, -1])", "[8.0,0.5]",
     TRAIT_OPERATION},
    {"expm1", "x", call_inexact_op, OP_EXPM1, "exp(x) - 1, accurate near 0.", "expm1(1e-20)",
     "1e-20", TRAIT_OPERATION},
    {"log", "x", call_inexact_op, OP_LOG, "The natural logarithm. Takes complex x.", "log([1, 0])",
     "[0.0,-Infinity]", TRAIT_OPERATION},
    {"log2", "x", call_inexact_op, OP_LOG2, "The logarithm to base 2.", "log2(1024)", "10.0",
     TRAIT_OPERATION},
    {"log10", "x", call_inexact_op, OP_LOG10, "The logarithm to base 10.", "log10(1000)", "3.0",
     TRAIT_OPERATION},
    {"log1p", "x", call_inexact_op, OP_LOG1P, "log(1 + x), accurate near 0.", "log1p(1e-20)",
     "1e-20", TRAIT_OPERATION},
    {"logaddexp", "x, y", call_inexact_op, OP_LOGADDEXP,
     "log(exp(x) + exp(y)), without overflow on the way.", "logaddexp(1000, -inf)", "1000.0",
     TRAIT_OPERATION},
    {"sin", "x", call_inexact_op, OP_SIN, "The sine. Takes complex x.", "sin(pi / 2)", "1.0",
     TRAIT_OPERATION},
    {"cos", "x", call_inexact_op, OP_COS, "The cosine. Takes complex x.", "cos(pi)", "-1.0",
     TRAIT_OPERATION},
    {"tan", "x", call_inexact_op, OP_TAN, "The tangent. Takes complex x.", "tan(f32(1))",
     "1.5574077", TRAIT_OPERATION},
    {"asin arcsin", "x", call_inexact_op, OP_ASIN, "The inverse sine.", "asin(1)",
     "1.5707963267948966", TRAIT_OPERATION},
    {"acos arccos", "x", call_inexact_op, OP_ACOS, "The inverse cosine.", "acos(-1)",
     "3.141592653589793", TRAIT_OPERATION},
    {"atan arctan", "x", call_inexact_op, OP_ATAN, "The inverse tangent.", "atan(1)",
     "0.7853981633974483", TRAIT_OPERATION},
    {"atan2 arctan2", "y, x", call_inexact_op, OP_ATAN2, "The angle of the point (x, y).",
     "atan2(0, -1)", "3.141592653589793", TRAIT_OPERATION},
    {"sinh", "x", call_inexact_op, OP_SINH, "The hyperbolic sine. Takes complex x.", "sinh(f32(1))",
     "1.1752012", TRAIT_OPERATION},
    {"cosh", "x", call_inexact_op, OP_COSH, "The hyperbolic cosine. Takes complex x.", "cosh(0)",
     "1.0", TRAIT_OPERATION},
    {"tanh", "x", call_inexact_op, OP_TANH, "The hyperbolic tangent. Takes complex x.",
     "tanh([0, 50])", "[0.0,1.0]", TRAIT_OPERATION},
    {"asinh arcsinh", "x", call_inexact_op, OP_ASINH, "The inverse hyperbolic sine.",
     "asinh(f32(1))", "0.8813736", TRAIT_OPERATION},
    {"acosh arccosh", "x", call_inexact_op, OP_ACOSH, "The inverse hyperbolic cosine.", "acosh(1)",
     "0.0", TRAIT_OPERATION},
    {"atanh arctanh", "x", call_inexact_op, OP_ATANH, "The inverse hyperbolic tangent.",
     "atanh([0, 1])", "[0.0,Infinity]", TRAIT_OPERATION},
    {"deg2rad radians", "x", call_inexact_op, OP_DEG2RAD, "Degrees to radians.", "deg2rad(180)",
     "3.141592653589793", TRAIT_OPERATION},
    {"rad2deg degrees", "x", call_inexact_op, OP_RAD2DEG, "Radians to degrees.", "rad2deg(pi)",
     "180.0", TRAIT_OPERATION},
    {"erf", "x", call_inexact_op, OP_ERF, "The error function.", "erf([0, inf])", "[0.0,1.0]",
     TRAIT_OPERATION},
    {"sigmoid", "x", call_inexact_op, OP_SIGMOID, "1 / (1 + exp(-x)).", "sigmoid(0)", "0.5",
     TRAIT_OPERATION},
    {"_gelu", "x", call_inexact_op, OP_GELU, .traits = TRAIT_OPERATION},
    {"silu", "x", call_inexact_op, OP_SILU, "x * sigmoid(x).", "silu(f32(1))", "0.7310586",
     TRAIT_OPERATION},
    {"complex", "re, im=0", call_complex, 0, "A complex number from its parts.", "complex(1, 2)",
     "{\"re\":1.0,\"im\":2.0}"},
    {"real", "x", call_part, OP_REAL, "The real part; also x.real.", "real([1+2j])", "[1.0]",
     TRAIT_VIEWS},
    {"imag", "x", call_part, OP_IMAG, "The imaginary part; also x.imag.", "imag([1+2j])", "[2.0]",
     TRAIT_VIEWS},
    {"conj conjugate", "x", call_conj, 0, "The complex conjugate.", "conj(1+2j)",
     "{\"re\":1.0,\"im\":-2.0}"},
};

const struct function_group maths_functions =
    FUNCTION_GROUP("Mathematics", rows, TRAIT_ELEMENTWISE);
