/* `tensq info` and `tensq stats`. */
#ifndef TENSQ_CLI_INSPECT_H
#define TENSQ_CLI_INSPECT_H

#include "cli/calculation.h"

/* Lists every tensor of the inputs that follow the command. A file that cannot be read does not
 * stop the others, but makes this fail. */
bool inspect_files(struct calculation *c, bool with_stats);

#endif
