/* Turning elements as a file stores them into those that a source gives. */
#ifndef TENSQ_IO_CONVERT_H
#define TENSQ_IO_CONVERT_H

#include "io/stored.h"

bool convert_is_needed(struct element_format storage);

/* Works in place. The buffer has room for `count` elements of the storage's dtype. */
void convert_elements(struct element_format storage, void *buffer, size_t count);

#endif
