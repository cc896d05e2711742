/* Giving finished temporaries their names, all or none. */
#ifndef TENSQ_IO_COMMIT_H
#define TENSQ_IO_COMMIT_H

#include "io/output.h"

/* Takes the list that begins at `first`. With `fsync`, the folders are flushed too. On failure the
 * old files are back, or the hint says how many are not, and the caller removes the temporaries. */
bool commit_all(struct output *first, bool fsync, struct error *err);

#endif
