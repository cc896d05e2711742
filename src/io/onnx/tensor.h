/* TensorProto, with the numbers that onnx.proto gives its fields and types. */
#ifndef TENSQ_IO_ONNX_TENSOR_H
#define TENSQ_IO_ONNX_TENSOR_H

#include "io/onnx/protobuf.h"

enum onnx_tensor_field {
    TENSOR_DIMS = 1,
    TENSOR_DATA_TYPE,
    TENSOR_SEGMENT,
    TENSOR_FLOAT_DATA,
    TENSOR_INT32_DATA,
    TENSOR_STRING_DATA,
    TENSOR_INT64_DATA,
    TENSOR_NAME,
    TENSOR_RAW_DATA,
    TENSOR_DOUBLE_DATA,
    TENSOR_UINT64_DATA,
    TENSOR_EXTERNAL_DATA = 13,
    TENSOR_DATA_LOCATION
};

/* 0 if ONNX lacks it. */
uint64_t onnx_type_of(enum dtype dtype);

/* Its key is its name, and `is_member` says that messages use that. A fault in its elements, and
 * not in its message, makes it unusable. */
bool onnx_read_tensor(struct cursor *cursor, struct wire_span message, bool is_member,
                      struct data *data, struct error *err);

#endif
