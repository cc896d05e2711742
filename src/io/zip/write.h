/* Writing a zip archive of stored members. */
#ifndef TENSQ_IO_ZIP_WRITE_H
#define TENSQ_IO_ZIP_WRITE_H

#include "io/dump.h"

/* Some bytes, and after them the elements of a tensor. */
struct zip_part {
    const char *name;
    const void *header;
    size_t header_size;
    const struct result *tensor; /* or NULL */
};

/* The parts come to less than 2^62 bytes. */
bool zip_write(struct output *output, const struct zip_part *parts, size_t count, bool is_aligned,
               struct producer *producer, struct error *err);

#endif
