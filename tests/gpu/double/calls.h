/* The calls that the double exports, and the results that it gives. */
#ifndef TENSQ_DOUBLE_CALLS_H
#define TENSQ_DOUBLE_CALLS_H

#include "gpu/driver.h"

#define EACH_DOUBLE_CALL(X) \
    EACH_DRIVER_CALL(X)     \
    X(copy, cuMemcpyDtoDAsync_v2, (device_address, device_address, size_t, driver_stream))

#define DECLARE_CALL(field, symbol, parameters) \
    __attribute__((visibility("default"))) driver_result symbol parameters;
EACH_DOUBLE_CALL(DECLARE_CALL)

/* Calls X(name, number, text). cuda.h has each name after CUDA_ERROR_. */
#define EACH_FAILURE(X)                                                 \
    X(INVALID_VALUE, 1, "invalid argument")                             \
    X(OUT_OF_MEMORY, 2, "out of memory")                                \
    X(NOT_INITIALIZED, 3, "initialization error")                       \
    X(NO_DEVICE, 100, "no CUDA-capable device is detected")             \
    X(INVALID_DEVICE, 101, "invalid device ordinal")                    \
    X(INVALID_IMAGE, 200, "device kernel image is invalid")             \
    X(INVALID_CONTEXT, 201, "invalid device context")                   \
    X(INVALID_HANDLE, 400, "invalid resource handle")                   \
    X(NOT_FOUND, 500, "named symbol not found")                         \
    X(ILLEGAL_ADDRESS, 700, "an illegal memory access was encountered") \
    X(CONTEXT_IS_DESTROYED, 709, "context is destroyed")                \
    X(MISALIGNED_ADDRESS, 716, "misaligned address")                    \
    X(LAUNCH_FAILED, 719, "unspecified launch failure")                 \
    X(UNKNOWN, 999, "unknown error")

#define DECLARE_FAILURE(name, number, text) FAILURE_##name = (number),
enum { EACH_FAILURE(DECLARE_FAILURE) };

/* What every GPU that tensq supports allows a launch that has not asked for more. */
enum { MAX_BLOCK_THREADS = 1024, MAX_SHARED_BYTES = 48 << 10, ALLOCATION_ALIGNMENT = 256 };

#endif
