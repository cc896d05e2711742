/* The header of an .npy array: a Python dictionary with its dtype, order and shape. */
#ifndef TENSQ_IO_NPY_HEADER_H
#define TENSQ_IO_NPY_HEADER_H

#include "io/npy/descr.h"

/* Room for any header that npy_header_format writes. */
enum { NPY_HEADER_ROOM = 1024 };

struct npy_header {
    struct descr descr;
    struct shape shape;
    bool fortran_order;
    int64_t offset, size; /* of the elements */
};

/* Reads the header at `offset`. Its parts are in `scratch`. */
bool npy_header_read(const struct medium *medium, int64_t offset, struct arena *scratch,
                     struct npy_header *header, struct error *err);

/* The error for bytes after an array that ends at `end`. Returns false. */
bool npy_fail_trailing(const struct medium *medium, int64_t end, struct error *err);

/* Writes all that np.save puts before the elements, and returns its size. */
size_t npy_header_format(enum dtype dtype, const struct shape *shape, char bytes[NPY_HEADER_ROOM]);

/* The same for strings, whose characters lie along the last axis. */
size_t npy_header_format_text(const struct shape *characters, char bytes[NPY_HEADER_ROOM]);

#endif
