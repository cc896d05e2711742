/* The compressions that a whole file may have, whatever its format. */
#ifndef TENSQ_IO_COMPRESSION_COMPRESSION_H
#define TENSQ_IO_COMPRESSION_COMPRESSION_H

#include "io/format.h"

#define GZIP_MAGIC "\x1f\x8b\x08"
#define ZSTD_MAGIC "\x28\xb5\x2f\xfd"

/* Bytes on their way through a decompressor, which moves both ends along. */
struct byte_flow {
    const char *from;
    size_t from_size;
    char *to;
    size_t to_size;
    bool may_end; /* all that it has taken is whole and checked, and has been given */
};

/* An implementation embeds one of these as its first member. `close` frees all of it. */
struct decompressor {
    bool (*step)(struct decompressor *decompressor, struct byte_flow *flow, struct error *err);
    void (*close)(struct decompressor *decompressor);
};

struct compressor {
    /* Gives what it makes of the bytes to output_emit. The last call has none. */
    bool (*write)(struct compressor *compressor, const void *bytes, size_t size, struct error *err);
    void (*close)(struct compressor *compressor);
};

/* These give NULL with `err` set. What is written does not depend on the number of threads. */
struct compression_calls {
    struct decompressor *(*open_decompressor)(const char *name, struct budget *budget,
                                              struct error *err);
    struct compressor *(*open_compressor)(struct output *output, struct error *err);
};

struct compression {
    const char *extension;
    const struct magic *magics;
    const struct compression_calls *(*load)(const char *name, struct error *err);
};

/* These give NULL if there is none. */
const struct compression *compression_by_path(const char *path);
const struct compression *compression_by_signature(const char *head, size_t size,
                                                   const struct magic **magic);

#endif
