/* The files that a file names, which must lie within its folder.
 *
 * Links are followed as far as they stay within that folder, or within the one that the naming file
 * itself is linked to: a model cache links each file of a model to a blob in one other folder. */
#ifndef TENSQ_IO_BESIDE_H
#define TENSQ_IO_BESIDE_H

#include "io/input.h"

/* The path of `name` in the folder of the input's path as it was typed. A pipe has no folder but
 * the current one. An absolute name, or one with "..", is an error. NULL with `err` set. */
const char *beside_path(const struct input *input, struct arena *arena, const char *name,
                        struct error *err);

/* Fails if links lead such a path outside. One that leads nowhere passes. Any thread may call it.
 */
bool beside_check(const struct input *input, const char *path, struct error *err);

/* Both of those, and opens it as input_open_other does, or gives the input that it is open as
 * already. */
bool beside_open(struct input *input, const char *name, struct input **other, struct error *err);

#endif
