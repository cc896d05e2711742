/* Findings as JSON. */
#ifndef TENSQ_CLI_CHECK_JSON_H
#define TENSQ_CLI_CHECK_JSON_H

#include "cli/check/check.h"

/* `failure` is the run's error, or NULL. */
bool json_print_report(const struct check *check, const struct error *failure, struct error *err);

#endif
