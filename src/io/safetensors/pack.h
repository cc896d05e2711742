/* Writing elements of four bits, two to a byte. */
#ifndef TENSQ_IO_SAFETENSORS_PACK_H
#define TENSQ_IO_SAFETENSORS_PACK_H

#include "io/output.h"
#include "tensor/result.h"

/* As dump_tensor, for an even number of them. The first of each pair is the low half. */
bool pack_tensor(struct output *output, const struct result *tensor, struct producer *producer,
                 struct error *err);

#endif
