/* Keeping outputs off the golden. */
#ifndef TENSQ_CLI_CHECK_GOLDEN_H
#define TENSQ_CLI_CHECK_GOLDEN_H

#include "base/error.h"

/* An error if the output is the golden, under any name, or lies in it. Either may be NULL, or not
 * exist yet. */
bool golden_is_spared(const char *golden, const char *output, struct error *err);

/* The same for several outputs, of which no two may name one file either. */
bool golden_outputs_are_apart(const char *golden, const char *const outputs[], size_t count,
                              struct error *err);

#endif
