/* Making the process independent of how it was started. */
#ifndef TENSQ_CLI_PROCESS_H
#define TENSQ_CLI_PROCESS_H

#include "base/error.h"

/* Copes with standard streams that are closed or non-blocking, and tunes the C library's heap. */
bool process_prepare(struct error *err);

/* Calls a main function with the stack that the limits on nesting need, whatever the rlimit. */
int process_call_with_stack(int (*run)(int argc, char **argv), int argc, char **argv);

#endif
