/* Errors and warnings on standard error. */
#ifndef TENSQ_CLI_REPORT_H
#define TENSQ_CLI_REPORT_H

#include <stdio.h>

#include "cli/options.h"

/* Writes text that may come from a file so that it cannot drive a terminal. */
void report_text(FILE *stream, const char *text);

/* The columns that report_text gives it. */
int report_width(const char *text);

void report_error(const struct error *err);
void report_false_assert(const struct error *failure);

void report_note(const char *note);

/* Prints a warning for each kind of event among the flags. */
void report_events(unsigned flags);

#endif
