/* The complex maths functions: complex_NAME, on struct complex128.
 *
 * Each is within 8 ULP of its result's magnitude. Infinities, NaN and signed zeros follow NumPy:
 * that is C99's Annex G for the elementary functions, and the plain formulas for arithmetic. */
#ifndef TENSQ_SCALAR_MATH_COMPLEX_H
#define TENSQ_SCALAR_MATH_COMPLEX_H

#include "scalar/math/complex_arithmetic.h"
#include "scalar/math/complex_exponential.h"
#include "scalar/math/complex_power.h"

#endif
