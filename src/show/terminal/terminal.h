/* The `table` format: a result laid out for a person at a terminal. */
#ifndef TENSQ_SHOW_TERMINAL_TERMINAL_H
#define TENSQ_SHOW_TERMINAL_TERMINAL_H

#include "io/format.h"

/* The `write` of struct format. */
bool terminal_write_table(struct output *output, const struct result *result,
                          const struct writing *writing, struct error *err);

#endif
