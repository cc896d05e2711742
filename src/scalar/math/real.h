/* The real maths functions: math_NAME_f32 and math_NAME_f64.
 *
 * They are made of operations that IEEE 754 defines exactly, so they give the same bits on every
 * processor as long as the compiler does not contract them. Each is within 2 ULP, with C99's
 * special cases, and free of branches so that a loop over it vectorises; circular.h and
 * logaddexp.h have slow paths besides. A NaN result may be any NaN.
 *
 * A helper whose name ends in _wide serves float functions: it computes in double, but only to
 * about 30 bits. */
#ifndef TENSQ_SCALAR_MATH_REAL_H
#define TENSQ_SCALAR_MATH_REAL_H

#include "scalar/math/circular.h"
#include "scalar/math/error_function.h"
#include "scalar/math/exponential.h"
#include "scalar/math/hyperbolic.h"
#include "scalar/math/inverse_circular.h"
#include "scalar/math/logaddexp.h"
#include "scalar/math/logarithm.h"
#include "scalar/math/power.h"

#endif
