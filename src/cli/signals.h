/* Leaving no temporary behind when a signal ends the run. */
#ifndef TENSQ_CLI_SIGNALS_H
#define TENSQ_CLI_SIGNALS_H

#include "io/inputs.h"

#include "io/outputs.h"
#include <stdatomic.h>

/* Catches every signal that would end the process. A closed pipe ends it even if it was ignored. */
void signals_install(void);

/* Such a signal first removes the temporaries of `outputs`. SIGBUS becomes an error that names one
 * of `inputs`. Both may be NULL. */
void signals_guard(const struct inputs *inputs, struct outputs *outputs);

/* Before that error is printed, `report` is called with it. NULL calls nothing. */
void signals_report_to(void (*report)(void *context, const struct error *err), void *context);

/* From now on SIGINT only sets this, and cuts a wait for the terminal short. */
volatile atomic_bool *signals_catch_interrupts(void);

#endif
