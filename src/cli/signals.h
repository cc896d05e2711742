/* Leaving no temporary behind when a signal ends the run. */
#ifndef TENSQ_CLI_SIGNALS_H
#define TENSQ_CLI_SIGNALS_H

#include "io/outputs.h"

/* Names the outputs to abandon on a signal, and installs the handlers. NULL lets them go, and
 * must come before they are released. */
void signals_guard(struct outputs *outputs);

#endif
