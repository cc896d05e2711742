/* A file's metadata: text by name, in order. No key occurs twice. */
#ifndef TENSQ_TENSOR_METADATA_H
#define TENSQ_TENSOR_METADATA_H

#include <stddef.h>

struct metadata_entry {
    const char *key, *text;
};

struct metadata {
    struct metadata_entry *entries;
    size_t count;
    const char *problem; /* if it cannot be read: the whole message, with the file's name */
};

#endif
