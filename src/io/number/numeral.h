/* Writing elements as text. Floats get the fewest digits that read back to the same value of
 * their dtype, spelt as by Python's repr; the rest is spelt as in JSON: true, NaN, -Infinity.
 * A storage dtype has the digits of float32. */
#ifndef TENSQ_IO_NUMBER_NUMERAL_H
#define TENSQ_IO_NUMBER_NUMERAL_H

#include "scalar/dtype.h"

/* The room that each function needs. It may touch all of it. */
enum { NUMERAL_ROOM = 40, NUMERAL_ANY_ROOM = 2 * NUMERAL_ROOM + 2 };

/* Writes an element of a dtype that is not complex, with no NUL, and returns the end. */
char *numeral_write(char *at, enum dtype dtype, const void *element);

/* The same for any dtype. A complex number is spelt 1.0-2.0j. */
char *numeral_write_any(char *at, enum dtype dtype, const void *element);

#endif
