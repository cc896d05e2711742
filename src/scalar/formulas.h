/* Every formula that scalar/ops.h lists. */
#ifndef TENSQ_SCALAR_FORMULAS_H
#define TENSQ_SCALAR_FORMULAS_H

#include "scalar/cast.h"
#include "scalar/division.h"
#include "scalar/floating.h"
#include "scalar/integer.h"
#include "scalar/ops.h"
#include "scalar/threefry.h"

/* clang-format off */
#define COMPARISON_FORMULA(name, relation, T) \
    SCALAR_INLINE bool op_##name##_##T(scalar_##T a, scalar_##T b) { return a relation b; }

EACH_REAL(COMPARISON_FORMULA, equal, ==)
EACH_REAL(COMPARISON_FORMULA, not_equal, !=)
EACH_REAL(COMPARISON_FORMULA, less, <)
EACH_REAL(COMPARISON_FORMULA, less_equal, <=)

#define MATH_FORMULAS(unused, T)                                                          \
    MATH_UNARY(rsqrt, T) MATH_UNARY(cbrt, T)                                              \
    MATH_UNARY(exp, T) MATH_UNARY(exp2, T) MATH_UNARY(expm1, T)                           \
    MATH_UNARY(log, T) MATH_UNARY(log2, T) MATH_UNARY(log10, T) MATH_UNARY(log1p, T)      \
    MATH_CIRCULAR(sin, T) MATH_CIRCULAR(cos, T) MATH_CIRCULAR(tan, T)                     \
    MATH_UNARY(sinh, T) MATH_UNARY(cosh, T) MATH_UNARY(tanh, T)                           \
    MATH_UNARY(asin, T) MATH_UNARY(acos, T) MATH_UNARY(atan, T)                           \
    MATH_UNARY(asinh, T) MATH_UNARY(acosh, T) MATH_UNARY(atanh, T)                        \
    MATH_UNARY(deg2rad, T) MATH_UNARY(rad2deg, T)                                         \
    MATH_UNARY(erf, T) MATH_UNARY(sigmoid, T) MATH_UNARY(gelu, T) MATH_UNARY(silu, T)     \
    MATH_BINARY(pow, T) MATH_BINARY(atan2, T) MATH_BINARY(hypot, T)                       \
    MATH_CANCELLING(logaddexp, T)

EACH_FLOAT(MATH_FORMULAS, _)
/* clang-format on */

#endif
