/* Findings as text, for someone reading a CI log. */
#ifndef TENSQ_CLI_CHECK_TEXT_H
#define TENSQ_CLI_CHECK_TEXT_H

#include <stdio.h>

#include "compare/finding.h"

/* What is wrong with one that is not equal, with no name and no line end. */
void text_print_headline(FILE *stream, const struct finding *finding);

/* The indented lines under a headline, if it has any. */
void text_print_details(FILE *stream, const struct finding *finding);

/* Those that are not equal, in the order given. Prints nothing if all are. */
void text_print_report(struct finding *const *findings, size_t count);

#endif
