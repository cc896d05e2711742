/* The names of dtypes, and how two of them promote. */
#ifndef TENSQ_TENSOR_DTYPES_H
#define TENSQ_TENSOR_DTYPES_H

#include "scalar/dtype.h"

/* "float32" */
const char *dtype_name(enum dtype dtype);

/* "f32"; the number counts bits. A storage dtype has only its long name. */
const char *dtype_short_name(enum dtype dtype);

/* Takes either name. */
bool dtype_from_name(const char *name, enum dtype *dtype);

/* NumPy 2's result_type, with bfloat16 behaving as float16 and the two together giving float32.
 * A storage dtype behaves as float32 beside any other but bool. */
enum dtype dtype_promote(enum dtype a, enum dtype b);

#endif
