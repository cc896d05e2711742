/* The options that say what a table's text leaves open. */
#ifndef TENSQ_CLI_TABLE_OPTIONS_H
#define TENSQ_CLI_TABLE_OPTIONS_H

#include "cli/options.h"

enum { TABLE_OPTION_COUNT = 6 };

extern const struct option table_option_rows[TABLE_OPTION_COUNT];

#endif
