/* What a running program says: its `print` and its `assert`. */
#ifndef TENSQ_CLI_HOST_H
#define TENSQ_CLI_HOST_H

#include "cli/calculation.h"

/* Makes the calculation's machine. `format` is that of the result. */
bool host_start(struct calculation *c, const struct format *format);

#endif
