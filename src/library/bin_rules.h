/* NumPy's named rules for the number of a histogram's bins. */
#ifndef TENSQ_LIBRARY_BIN_RULES_H
#define TENSQ_LIBRARY_BIN_RULES_H

#include "library/call/function.h"

/* By the rule that the call's second argument names, for the values of x within the range, which
 * is finite. `is_given` if that does not come from the values. */
bool bin_rules_count(struct call *call, struct node *x, const double *range, bool is_given,
                     int64_t *bins);

#endif
