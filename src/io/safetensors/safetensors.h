/* The safetensors format: the length of a JSON header, the header, and the elements. An index is a
 * JSON file that says which of several such files, its shards, holds each tensor. */
#ifndef TENSQ_IO_SAFETENSORS_SAFETENSORS_H
#define TENSQ_IO_SAFETENSORS_SAFETENSORS_H

#include "io/format.h"

/* Whether bytes, the first of an input, begin a header in a way that elements hardly would. */
bool safetensors_recognise(const char *bytes, size_t size);

/* Whether a path ends in .index.json, in any letter case. */
bool safetensors_names_index(const char *path);

/* Whether an input has such a name and has a weight map. Loads it to find out. */
bool safetensors_is_index(struct input *input, bool *is_index, struct error *err);

/* The functions of struct format. The input may be an index. */
bool safetensors_read(struct input *input, struct data *data, struct error *err);
bool safetensors_write(struct output *output, const struct result *result,
                       const struct writing *writing, struct error *err);

#endif
