/* --update: writing a new golden. */
#ifndef TENSQ_CLI_CHECK_UPDATE_H
#define TENSQ_CLI_CHECK_UPDATE_H

#include "cli/check/check.h"

/* Refuses, before any work, a golden that could not be written whole. */
bool update_is_possible(const struct check *check);

/* The file takes its name only if it reads back equal, and the findings become those of that
 * comparison. `old` is NULL if there was no golden. */
bool update_golden(struct check *check, struct value actual, const struct value *old);

#endif
