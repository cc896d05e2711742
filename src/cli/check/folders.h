/* Comparing two folders, file by file. */
#ifndef TENSQ_CLI_CHECK_FOLDERS_H
#define TENSQ_CLI_CHECK_FOLDERS_H

#include "cli/check/check.h"

/* Both requests name folders. What else they ask for applies to every file. */
bool folders_compare(struct check *check, const struct input_request *actual);

#endif
