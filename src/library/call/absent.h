/* The names that NumPy, SciPy, PyTorch and Python have and tensq lacks. They are no misspellings.
 */
#ifndef TENSQ_LIBRARY_CALL_ABSENT_H
#define TENSQ_LIBRARY_CALL_ABSENT_H

#include <stdbool.h>

/* What to do instead, or NULL if the name is not known to be one. */
const char *absent_way_out(const char *name);

/* Whether two names differ as those of different functions do, as in "ifft" and "fft". */
bool absent_is_other_word(const char *word, const char *name);

#endif
