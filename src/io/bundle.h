/* A result as the named tensors that an archive holds. */
#ifndef TENSQ_IO_BUNDLE_H
#define TENSQ_IO_BUNDLE_H

#include "io/dump.h"

struct bundle {
    struct result *tensors; /* each has a key, which is UTF-8 */
    size_t count;
    int64_t size; /* of all the elements; below 2^62, which leaves room for any headers */
};

/* The fields of a record; or the items of a list, or one tensor, as arr_0, arr_1 and so on. What is
 * no dense tensor is refused, but the format "npz" gets text as its characters, with the dictionary
 * still set. */
bool bundle_collect(const struct output *output, const struct result *result,
                    struct producer *producer, const char *format, struct arena *arena,
                    struct bundle *bundle, struct error *err);

/* Sets the error that the format cannot hold a part, which is no dense tensor. */
bool bundle_refuse(const char *name, const char *format, const struct result *part,
                   struct error *err);

/* Adds a tensor's bytes to a size, which must stay below 2^62. */
bool bundle_count(const struct output *output, const struct result *tensor, int64_t *size,
                  struct error *err);

#endif
