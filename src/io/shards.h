/* An *index*: a JSON file that says which of several safetensors or PyTorch files, its shards,
 * holds each tensor. */
#ifndef TENSQ_IO_SHARDS_H
#define TENSQ_IO_SHARDS_H

#include "io/format.h"

/* Whether a path ends in .index.json, in any letter case. */
bool shards_names_index(const char *path);

/* Whether an input has such a name and has a weight map. Loads it to find out. */
bool shards_is_index(struct input *input, bool *is_index, struct error *err);

/* As `read` of struct format. */
bool shards_read(struct input *input, struct data *data, struct error *err);

#endif
