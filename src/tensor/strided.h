/* Copying elements in memory between two layouts of one shape. */
#ifndef TENSQ_TENSOR_STRIDED_H
#define TENSQ_TENSOR_STRIDED_H

#include <stddef.h>

#include "tensor/layout.h"

/* The shape is not empty, and the elements do not overlap. `size` is that of one. */
void strided_copy(const struct shape *shape, size_t size, void *to, const struct access *to_access,
                  const void *from, const struct access *from_access);

/* `count` copies of one element. */
void strided_fill(void *to, const void *element, size_t size, int64_t count);

#endif
