/* --exit-status: whether a boolean result is true everywhere. */
#ifndef TENSQ_CLI_VERDICT_H
#define TENSQ_CLI_VERDICT_H

#include "value/value.h"

/* If it is not, and unless `quiet`, says on standard error where, and for a comparison with which
 * values. */
bool verdict_reach(struct context *cx, struct value value, bool quiet, bool *holds);

#endif
