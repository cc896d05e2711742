/* What --each and --stream do alike. */
#ifndef TENSQ_CLI_REPEAT_OUTER_H
#define TENSQ_CLI_REPEAT_OUTER_H

#include "cli/calculation.h"
#include "cli/status.h"

/* Parses the program, and opens the executors and the named inputs. With `has_common` it opens the
 * output too. */
bool outer_prepare(struct calculation *c, const struct program_text *program, bool has_common);

/* Tells how the run for `subject`, a file or a line, has ended, and raises the status. */
void outer_report(struct calculation *c, const char *subject, bool done, bool holds,
                  enum status *status);

/* Closes a common output, and keeps it unless a run has ended in an error. */
bool outer_finish(struct calculation *c, enum status status);

#endif
