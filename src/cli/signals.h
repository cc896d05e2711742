/* Leaving no temporary behind when a signal ends the run. */
#ifndef TENSQ_CLI_SIGNALS_H
#define TENSQ_CLI_SIGNALS_H

#include "io/outputs.h"

/* Catches every signal that would end the process. A closed pipe ends it even if it was ignored. */
void signals_install(void);

/* The outputs whose temporaries such a signal removes first, or NULL for none. */
void signals_guard(struct outputs *outputs);

#endif
