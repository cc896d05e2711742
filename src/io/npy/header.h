/* The header of an .npy array: a Python dictionary with its dtype, order and shape. */
#ifndef TENSQ_IO_NPY_HEADER_H
#define TENSQ_IO_NPY_HEADER_H

#include "io/stored.h"

/* Room for any header that npy_header_format writes. */
enum { NPY_HEADER_ROOM = 1024 };

struct npy_header {
    struct storage storage;
    struct shape shape;
    bool fortran_order;
};

/* Parses the dictionary, which has a NUL after its `size` bytes and lies at `offset` in the input.
 * The request's :DTYPE names void bytes, and must agree with any other type. */
bool npy_header_parse(const struct input *input, int64_t offset, const char *text, size_t size,
                      struct npy_header *header, struct error *err);

/* Writes all that np.save puts before the elements, and returns its size. */
size_t npy_header_format(enum dtype dtype, const struct shape *shape, char bytes[NPY_HEADER_ROOM]);

#endif
