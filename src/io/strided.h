/* Gathering elements that lie apart in a medium, as the fields of structures do. */
#ifndef TENSQ_IO_STRIDED_H
#define TENSQ_IO_STRIDED_H

#include "io/medium.h"
#include "tensor/layout.h"

/* Copies `count` elements of `size` bytes, from number `first` on. The layout counts bytes, has at
 * least one axis, and no negative stride. If its elements come in the order of their bytes, no
 * byte is read twice. */
bool strided_read(const struct medium *medium, const struct layout *layout, int64_t size,
                  int64_t first, int64_t count, char *to, struct error *err);

#endif
