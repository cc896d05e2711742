/* The help, from the tables of options, formats and functions. */
#ifndef TENSQ_CLI_HELP_H
#define TENSQ_CLI_HELP_H

#include "base/error.h"

/* `topic` is a function, a dtype, "options" or "functions"; NULL gives the overview. */
bool help_print(const char *topic, struct error *err);

/* The version, and which of the plug-ins load. */
bool help_print_version(void);

#endif
