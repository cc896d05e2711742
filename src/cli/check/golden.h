/* Keeping outputs off the golden, and reports off every input. */
#ifndef TENSQ_CLI_CHECK_GOLDEN_H
#define TENSQ_CLI_CHECK_GOLDEN_H

#include "base/error.h"
#include "cli/calculation.h"

/* An error if the output is the golden, under any name, or lies in it. Either may be NULL, or not
 * exist yet. */
bool golden_is_spared(const char *golden, const char *output, struct error *err);

/* The same for several outputs, of which no two may name one file either. */
bool golden_outputs_are_apart(const char *golden, const char *const outputs[], size_t count,
                              struct error *err);

/* An error if a report, which may be NULL, is a file that the command line gives to be read, or one
 * that has been opened for it. */
bool golden_report_is_apart(struct calculation *c, const char *report);

/* An error if one lies in the other. */
bool golden_folders_are_apart(const char *actual, const char *golden, struct error *err);

#endif
