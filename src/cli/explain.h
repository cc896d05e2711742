/* A stage in words, for --explain and --time. */
#ifndef TENSQ_CLI_EXPLAIN_H
#define TENSQ_CLI_EXPLAIN_H

#include <stdio.h>

#include "plan/plan.h"

/* As "8003 x 7999 (reduced)". */
void explain_box(FILE *stream, const struct box *box);

/* The loads, instructions and stores, a line each. `spooled` is as in struct observer. */
void explain_program(FILE *stream, const struct stage *stage, uint64_t spooled);

#endif
