/* Scratch files: they have no name, and so are never left behind. */
#ifndef TENSQ_BASE_SCRATCH_FILE_H
#define TENSQ_BASE_SCRATCH_FILE_H

#include <stdint.h>

#include "base/budget.h"

#define SCRATCH_FILE_NAME "a scratch file in $TMPDIR"

/* Zeroed, it is closed. */
struct scratch_file {
    bool is_open;
    int fd;
    struct budget *budget; /* NULL unless its file system lies in memory */
    size_t charged;
    uint64_t room; /* bytes that were free on its file system at first; 0 if that does not say */
};

/* $TMPDIR, or /tmp. */
const char *scratch_file_folder(void);

/* It is empty. */
bool scratch_file_open(struct scratch_file *file, struct budget *budget, struct error *err);

/* Call it before that many more bytes are written. In memory they count against the budget. */
bool scratch_file_grow(struct scratch_file *file, size_t size, struct error *err);

void scratch_file_close(struct scratch_file *file);

#endif
