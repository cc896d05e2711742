/* Writing a TensorProto, with its elements as raw data. */
#include "io/dump.h"
#include "io/onnx/onnx.h"
#include "io/onnx/tensor.h"
#include "tensor/dtypes.h"

static uint8_t *put_varint(uint8_t *at, uint64_t number)
{
    for (; number >= VARINT_MORE; number >>= VARINT_BITS)
        *at++ = (uint8_t)(number | VARINT_MORE);
    *at++ = (uint8_t)number;
    return at;
}

static uint8_t *put_field(uint8_t *at, enum onnx_tensor_field number, enum wire_type type,
                          uint64_t value)
{
    return put_varint(put_varint(at, number << WIRE_TYPE_BITS | type), value);
}

bool onnx_begin(struct output *output, enum dtype dtype, const struct shape *shape,
                struct sink **sink, struct error *err)
{
    uint8_t header[(RANK_MAX + 2) * (1 + VARINT_SIZE_MAX)], *at = header;
    int64_t size = shape_count(shape) * (int64_t)dtype_size(dtype);
    if (format_path_ends_in(output->name, ".onnx"))
        return error_set(err, "%s: an ONNX model is not written, only one tensor", output->name) ||
               error_hint(err, "end the path in .pb");
    if (dtype == DTYPE_E2M1)
        return error_set(err, "%s: %s is not written as ONNX", output->name, dtype_name(dtype)) ||
               error_hint(err, "cast it with f32(x), or write safetensors");
    if (size > INT32_MAX - (int64_t)sizeof header)
        return error_set(err, "%s: the tensor is over the limit of Protocol Buffers, 2 GiB",
                         output->name);
    for (int axis = 0; axis < shape->rank; axis++)
        at = put_field(at, TENSOR_DIMS, WIRE_VARINT, (uint64_t)shape->extent[axis]);
    at = put_field(at, TENSOR_DATA_TYPE, WIRE_VARINT, onnx_type_of(dtype));
    at = put_field(at, TENSOR_RAW_DATA, WIRE_BYTES, (uint64_t)size);
    return dump_begin(output, header, (size_t)(at - header), dtype, shape, sink, err);
}
