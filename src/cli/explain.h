/* A stage in words, for --explain and --time. */
#ifndef TENSQ_CLI_EXPLAIN_H
#define TENSQ_CLI_EXPLAIN_H

#include <stdio.h>

#include "plan/plan.h"

/* As "8003 x 7999 (reduced), in tasks of 8 x 7999 (reduced)". */
void explain_tasks(FILE *stream, const struct section *section);

/* The loads, instructions and stores of each section, a line each. */
void explain_stage(FILE *stream, const struct stage *stage);

#endif
