/* A quantised tensor as a recipe. */
#ifndef TENSQ_IO_GGUF_QUANTISED_H
#define TENSQ_IO_GGUF_QUANTISED_H

#include "io/gguf/types.h"
#include "io/medium.h"

/* The blocks lie within the medium, from `offset` on, and the type is one that is read. */
bool quantised_tensor(const struct medium *medium, int64_t offset, const struct gguf_type *type,
                      const struct shape *shape, struct data *data, struct error *err);

#endif
