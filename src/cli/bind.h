/* Giving the program its inputs and --arg values. */
#ifndef TENSQ_CLI_BIND_H
#define TENSQ_CLI_BIND_H

#include "cli/calculation.h"
#include "syntax/tree.h"

/* Opens the inputs that `words` name. Standard input is read later, if the program asks for it. */
bool bind_inputs(struct calculation *c, const char **words, size_t count);

/* An unnamed input that the program never mentions is an error. */
bool bind_check_used(struct calculation *c);

#endif
