/* Comparing two folders, file by file. */
#ifndef TENSQ_CLI_CHECK_FOLDERS_H
#define TENSQ_CLI_CHECK_FOLDERS_H

#include "cli/check/check.h"
#include "io/folder.h"

/* Both requests name folders. What else they ask for applies to every file. */
/* Of the actual folder, in the order of their names. */
struct failed_files {
    const struct folder_file **files;
    size_t count;
};

/* The golden folder need not exist. */
bool folders_compare(struct check *check, const struct input_request *actual,
                     struct failed_files *failed);

/* The key of a file, by its path below the folders. */
struct key folders_key(const struct matcher *matcher, const char *name);

#endif
