/* Findings as JUnit XML. */
#ifndef TENSQ_CLI_CHECK_JUNIT_H
#define TENSQ_CLI_CHECK_JUNIT_H

#include "cli/check/check.h"

/* Writes the file of --junit. `failure` is an error of the run that no finding has, or NULL. */
bool junit_write(struct check *check, const struct error *failure);

#endif
