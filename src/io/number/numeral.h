/* Writing real elements as text. Floats get the fewest digits that read back to the same value of
 * their dtype, spelt as by Python's repr; the rest is spelt as in JSON: true, NaN, -Infinity. */
#ifndef TENSQ_IO_NUMBER_NUMERAL_H
#define TENSQ_IO_NUMBER_NUMERAL_H

#include "scalar/dtype.h"

/* The room that numeral_write needs. It may touch all of it. */
enum { NUMERAL_ROOM = 40 };

/* Writes an element of a dtype that is not complex, with no NUL, and returns the end. */
char *numeral_write(char *at, enum dtype dtype, const void *element);

#endif
