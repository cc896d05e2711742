/* What the readers and the writer of safetensors share. */
#ifndef TENSQ_IO_SAFETENSORS_HEADER_H
#define TENSQ_IO_SAFETENSORS_HEADER_H

#include "io/archive.h"
#include "io/json/document.h"
#include "io/stored.h"

enum { HEADER_START = sizeof(uint64_t), HEADER_SIZE_MAX = 100000000 };

/* The key that names no tensor. */
#define HEADER_METADATA "__metadata__"

/* NULL if the format lacks the dtype. */
const char *header_dtype_name(enum dtype dtype);

/* False if the name is that of no type that can be read. */
bool header_storage(const char *name, struct element_format *storage);

/* The metadata in a header's tree, whose text is `text`, copied into the input's arena; or NULL if
 * it has none. */
bool header_read_metadata(struct input *input, const cJSON *header, const char *text,
                          const struct metadata **metadata, struct error *err);

#endif
