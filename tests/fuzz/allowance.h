/* A bound on the work of one command, so that `arange(1e18)` is an error and not a time-out. It
 * counts, and never looks at the clock. */
#ifndef TENSQ_FUZZ_ALLOWANCE_H
#define TENSQ_FUZZ_ALLOWANCE_H

#include <stdbool.h>

void allowance_renew(void);

/* Whether anything has been refused since. */
bool allowance_is_spent(void);

#endif
