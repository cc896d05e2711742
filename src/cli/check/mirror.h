/* --update for a folder: copying the files that fail over their goldens, all or none. */
#ifndef TENSQ_CLI_CHECK_MIRROR_H
#define TENSQ_CLI_CHECK_MIRROR_H

#include "cli/check/check.h"
#include "io/folder.h"

/* Leaves the findings of the goldens as they then are. `files` are those of the actual folder that
 * have no golden, or differ from it. */
bool mirror_update(struct check *check, const struct input_request *actual,
                   const struct folder_file *const *files, size_t count);

#endif
