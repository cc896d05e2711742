/* Sources for elements that lie one after another in a binary input. */
#ifndef TENSQ_IO_STORED_H
#define TENSQ_IO_STORED_H

#include "io/input.h"

/* How an element is written in the file. */
struct storage {
    enum dtype dtype; /* float32 for an 8-bit float */
    enum float8 float8;
    bool big_endian;
};

static inline size_t storage_size(struct storage storage)
{
    return storage.float8 ? 1 : dtype_size(storage.dtype);
}

/* A source in the input's arena, or NULL with `err` set. The caller has checked that the input
 * holds the elements or, if it is a pipe, has set what it promises. */
struct source *stored_source(struct input *input, int64_t offset, struct storage storage,
                             int64_t count, struct error *err);

#endif
