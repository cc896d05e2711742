/* The metadata of a file, group or member: values by name, in order. No key occurs twice. */
#ifndef TENSQ_TENSOR_METADATA_H
#define TENSQ_TENSOR_METADATA_H

#include <stdbool.h>
#include <stddef.h>

struct metadata_entry {
    const char *key, *text;
    const struct data *value; /* if it is no string, and so has no text; it has no recipe */
};

struct metadata {
    struct metadata_entry *entries;
    size_t count;
    const char *problem;   /* if it cannot be read: the whole message, with the file's name */
    bool has_integer_keys; /* its record was a Python dict with them, and is written as one */
};

#endif
