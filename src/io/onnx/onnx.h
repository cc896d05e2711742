/* ONNX: a ModelProto, whose initializers are read, or one TensorProto. */
#ifndef TENSQ_IO_ONNX_ONNX_H
#define TENSQ_IO_ONNX_ONNX_H

#include "io/format.h"

/* The functions of struct format. */
bool onnx_read(struct input *input, struct data *data, struct error *err);
bool onnx_begin(struct output *output, enum dtype dtype, const struct shape *shape,
                struct sink **sink, struct error *err);

#endif
