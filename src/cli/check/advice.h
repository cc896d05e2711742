/* The flags under which a tensor would pass. */
#ifndef TENSQ_CLI_CHECK_ADVICE_H
#define TENSQ_CLI_CHECK_ADVICE_H

#include <stdio.h>

#include "compare/finding.h"

/* Prints one sentence, for a finding that has figures and is not equal. */
void advice_print(FILE *stream, const struct finding *finding);

#endif
