/* The course of one run of a program, from its text to its result. */
#ifndef TENSQ_CLI_COURSE_H
#define TENSQ_CLI_COURSE_H

#include "cli/check/check.h"

/* Checks the options, chooses the format and parses the program. */
bool course_prepare(struct calculation *c, const struct program_text *program,
                    const struct format **format);

/* With the inputs bound, runs the program, and writes, checks or compares its result. `check` is
 * NULL without --expect. */
bool course_run(struct calculation *c, const struct format *format, struct check *check,
                bool *holds);

/* Ends any command that computes. `done` says whether all went well so far, and the result whether
 * it still does. */
bool course_finish(struct calculation *c, bool done);

#endif
