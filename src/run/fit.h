/* Whether a stage will have the memory that it needs. */
#ifndef TENSQ_RUN_FIT_H
#define TENSQ_RUN_FIT_H

#include "run/run.h"

/* A list that is sorted by way of scratch files may be this many times the budget. */
enum { FIT_BUDGETS_MAX = 256 };

/* The longest list of this dtype that a core which orders can be sure to take whole. */
int64_t fit_longest_list(const struct runner *runner, enum core_kind kind, enum dtype dtype);

/* An error if the section has no chance of it. Ask before any stage has run. */
bool fit_check(const struct runner *runner, const struct section *section, struct error *err);

#endif
