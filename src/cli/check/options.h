/* The options of diff and --expect. */
#ifndef TENSQ_CLI_CHECK_OPTIONS_H
#define TENSQ_CLI_CHECK_OPTIONS_H

#include "cli/options.h"

/* As option_at. */
const struct option *check_option_at(size_t index);

/* An error if some contradict each other. */
bool check_options_agree(const struct check_options *options, bool is_of_folders,
                         struct error *err);

#endif
