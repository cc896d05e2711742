/* Giving the program its inputs and --arg values. */
#ifndef TENSQ_CLI_BIND_H
#define TENSQ_CLI_BIND_H

#include "cli/calculation.h"
#include "syntax/tree.h"

/* Opens the inputs that `words` name. Standard input is read later, if the program asks for it. */
bool bind_inputs(struct calculation *c, const char **words, size_t count);

/* An unnamed input that the program never mentions is an error. */
bool bind_check_used(struct calculation *c);

/* For an outer calculation: opens --arg and the named inputs, and only lists the unnamed. */
bool bind_open_named(struct calculation *c, const char **words, size_t count);

/* Binds those in an inner one. */
bool bind_from_outer(struct calculation *c);

/* What a word asks for as the input x, and binding that. */
bool bind_request_x(struct calculation *c, const char *word, struct input_request *request);
bool bind_x(struct calculation *c, struct data *data);

#endif
