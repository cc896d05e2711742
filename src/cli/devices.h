/* The command `tensq devices`. */
#ifndef TENSQ_CLI_DEVICES_H
#define TENSQ_CLI_DEVICES_H

#include "cli/options.h"

/* Having no GPU is no error: the reason goes to standard error. */
bool devices_print(const struct options *options, struct error *err);

#endif
