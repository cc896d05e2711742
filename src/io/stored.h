/* Tensors whose elements lie in a binary input. */
#ifndef TENSQ_IO_STORED_H
#define TENSQ_IO_STORED_H

#include "io/medium.h"
#include "tensor/layout.h"

/* A pipe with up to this many bytes of elements is held in memory, and is never streamed. */
enum { SHORT_PIPE_SIZE = 4 << 20 };

enum { NIBBLE_BITS = 4, NIBBLE_MASK = 0xf };

/* How an element is written in the file. */
struct element_format {
    enum dtype dtype;
    bool big_endian;
    bool is_packed; /* two elements of four bits share a byte, the first in its low half */
};

/* The bytes of a shape that a file claims, with elements of that size. An error unless they, and
 * the same elements in any dtype, fit in 63 bits. */
bool stored_size(const char *name, const struct shape *shape, int64_t element_size, int64_t *size,
                 struct error *err);

/* Adds an axis that a file claims. */
bool stored_add_axis(const char *name, struct shape *shape, uint64_t extent, struct error *err);

/* A tensor, in the input's arena, whose elements follow one another from `offset` on. The caller
 * has checked that the medium holds them or, if it is a pipe, has set what it promises. */
bool stored_tensor(const struct medium *medium, int64_t offset, struct element_format storage,
                   const struct shape *shape, struct data *data, struct error *err);

/* The same for elements wherever a layout of bytes puts them. `fortran_order` says that the
 * first axis is the one to read along; if the elements then lie apart, the medium is no pipe. */
bool stored_tensor_at(const struct medium *medium, const struct layout *layout, bool fortran_order,
                      struct element_format storage, struct data *data, struct error *err);

#endif
