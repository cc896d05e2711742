/* A sink: where the elements of one tensor go, numbered in C order. */
#ifndef TENSQ_TENSOR_SINK_H
#define TENSQ_TENSOR_SINK_H

#include "base/error.h"
#include "scalar/dtype.h"

/* Every element is delivered exactly once. An implementation embeds this as its first member. */
struct sink {
    const char *name; /* for plans */

    /* Room for all the elements. If this is set, nothing below is used. */
    void *memory;

    /* If set, `write` is called by one thread at a time, for consecutive runs from element 0 on.
     * Otherwise any thread may call it at any time, in any order. */
    bool ordered;

    /* Optional, for ordered sinks: turns a run of elements into the bytes that `write` gets, at
     * most `encoded_size` for each, and returns their number. Several threads call it at once. */
    size_t (*encode)(const struct sink *sink, int64_t first, int64_t count, const void *elements,
                     char *bytes);
    size_t encoded_size;

    /* For a sink that is not ordered: the bytes in its file before element 0, a multiple of the
     * element size. */
    int64_t header_size;
    _Atomic int writers; /* for the runner: its long writes that are under way */

    /* Takes the bytes of the run that starts at element `first`. */
    bool (*write)(struct sink *sink, int64_t first, const void *bytes, size_t size,
                  struct error *err);
};

#endif
