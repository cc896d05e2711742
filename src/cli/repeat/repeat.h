/* Running a program many times: --each and --stream. A failure of one run is reported here, and
 * raises `status`; these fail only for what concerns all. */
#ifndef TENSQ_CLI_REPEAT_REPEAT_H
#define TENSQ_CLI_REPEAT_REPEAT_H

#include "cli/calculation.h"
#include "cli/status.h"

bool each_run(struct calculation *c, const struct program_text *program, enum status *status);
bool stream_run(struct calculation *c, const struct program_text *program, enum status *status);

#endif
