/* `tensq repl`: one program after another, with the same names. */
#ifndef TENSQ_CLI_REPL_REPL_H
#define TENSQ_CLI_REPL_REPL_H

#include "cli/calculation.h"
#include "cli/status.h"

/* Reports the errors of lines itself, and goes on. Unless they are typed at a terminal, `status` is
 * the worst of theirs. */
bool repl_run(struct calculation *c, enum status *status);

#endif
