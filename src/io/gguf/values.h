/* The strings and metadata of GGUF's header. */
#ifndef TENSQ_IO_GGUF_VALUES_H
#define TENSQ_IO_GGUF_VALUES_H

#include "io/cursor.h"

/* A key or a name, in the input's arena. NULL with `err` set. */
const char *gguf_read_name(struct cursor *cursor, struct error *err);

/* That many keys with their values. Arrays stay in the file until they are used. */
bool gguf_read_metadata(struct cursor *cursor, uint64_t count, struct metadata *metadata,
                        struct error *err);

#endif
