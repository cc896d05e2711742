/* Writing a program's value to standard output or to files. */
#ifndef TENSQ_CLI_DELIVER_H
#define TENSQ_CLI_DELIVER_H

#include "cli/calculation.h"

/* The format that the options ask for. Comes first, so that a mistake costs no work. */
bool deliver_choose_format(const struct options *options, const struct format **format,
                           struct error *err);

/* Computes and writes the value. Files get their names only if the inputs and the warnings allow.
 * If the runner only explains, nothing is opened. */
bool deliver(struct calculation *c, const struct format *format, struct value value);

/* Writes one file, and leaves it to the caller to commit the outputs. */
bool deliver_uncommitted(struct calculation *c, const struct format *format, const char *path,
                         struct value value);

#endif
