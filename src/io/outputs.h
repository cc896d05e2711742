/* The outputs of a run. Each file is the old one or the whole new one, and all are written before
 * any takes its name. Standard output, FIFOs and devices are written in place. */
#ifndef TENSQ_IO_OUTPUTS_H
#define TENSQ_IO_OUTPUTS_H

#include "base/arena.h"

struct outputs;
struct output;

/* The arena owns the set. Releasing it removes whatever was not committed. */
struct outputs *outputs_create(struct arena *arena, bool fsync, int threads, struct error *err);

/* "-" is standard output. A path that ends in .gz or .zst is compressed. */
bool outputs_open(struct outputs *outputs, const char *path, struct output **output,
                  struct error *err);

bool output_is_terminal(const struct output *output);

/* Flushes an output and gives back its descriptor and buffers. */
bool output_close(struct output *output, struct error *err);

/* Where the first output lies until it is committed. NULL if it is written in place. */
const char *outputs_temporary(const struct outputs *outputs);

/* Gives every output, all closed by now, its name, or none. Signals wait until that is done. */
bool outputs_commit(struct outputs *outputs, struct error *err);

/* Removes the temporaries. Safe in a signal handler, on any thread, at any moment. */
void outputs_abandon(struct outputs *outputs);

#endif
