/* Whole reads and writes on descriptors, blocking or not. `name` is for messages. */
#ifndef TENSQ_BASE_FILE_H
#define TENSQ_BASE_FILE_H

#include <stdint.h>

#include "base/error.h"

/* In place of an offset: use and advance the descriptor's own position, as a pipe needs. */
#define FILE_IN_ORDER INT64_C(-1)

/* Waits for the next bytes, up to `size`. None come only at the end of the file. */
bool file_read_some(int fd, const char *name, int64_t offset, void *buffer, size_t size,
                    size_t *got, struct error *err);

/* Reads until `size` bytes have come or the file ends, and says how many came. */
bool file_read(int fd, const char *name, int64_t offset, void *buffer, size_t size, size_t *got,
               struct error *err);

bool file_write(int fd, const char *name, int64_t offset, const void *bytes, size_t size,
                struct error *err);

/* Sets disk space aside for a new file, where the file system can. That makes a full disk an error
 * now, and the writes faster. */
bool file_reserve(int fd, const char *name, int64_t size, struct error *err);

#endif
