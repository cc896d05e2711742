/* The part of the CUDA Driver API that tensq uses, bound at run time. It is declared here so that
 * building needs no toolkit; tests/gpu compares these declarations with cuda.h. */
#ifndef TENSQ_GPU_DRIVER_H
#define TENSQ_GPU_DRIVER_H

#include <stdint.h>

#include "base/error.h"

typedef unsigned driver_result;
typedef unsigned long long device_address;
typedef struct CUctx_st *driver_context;
typedef struct CUmod_st *driver_module;
typedef struct CUfunc_st *driver_function;
typedef struct CUstream_st *driver_stream;

enum {
    DRIVER_SUCCESS = 0,
    DRIVER_OUT_OF_MEMORY = 2,
    DRIVER_STUB_LIBRARY = 34,
    DRIVER_NO_DEVICE = 100,

    DRIVER_STREAM_NON_BLOCKING = 1,

    DRIVER_ATTRIBUTE_MULTIPROCESSORS = 16,
    DRIVER_ATTRIBUTE_MAJOR = 75,
    DRIVER_ATTRIBUTE_MINOR = 76
};

/* Calls X(field, symbol, parameters). The symbols are those that cuda.h maps the plain names to:
 * cuMemAlloc without its suffix takes 32-bit sizes. */
/* clang-format off */
#define EACH_DRIVER_CALL(X)                                                                       \
    X(init,            cuInit,                       (unsigned))                                  \
    X(version,         cuDriverGetVersion,           (int *))                                     \
    X(error_string,    cuGetErrorString,             (driver_result, const char **))              \
    X(device_count,    cuDeviceGetCount,             (int *))                                     \
    X(device,          cuDeviceGet,                  (int *, int))                                \
    X(device_name,     cuDeviceGetName,              (char *, int, int))                          \
    X(attribute,       cuDeviceGetAttribute,         (int *, unsigned, int))                      \
    X(total_memory,    cuDeviceTotalMem_v2,          (size_t *, int))                             \
    X(retain_context,  cuDevicePrimaryCtxRetain,     (driver_context *, int))                     \
    X(release_context, cuDevicePrimaryCtxRelease_v2, (int))                                       \
    X(enter_context,   cuCtxSetCurrent,              (driver_context))                            \
    X(load_module,     cuModuleLoadData,             (driver_module *, const void *))             \
    X(unload_module,   cuModuleUnload,               (driver_module))                             \
    X(function,        cuModuleGetFunction,          (driver_function *, driver_module, const char *)) \
    X(memory_left,     cuMemGetInfo_v2,              (size_t *, size_t *))                        \
    X(allocate,        cuMemAlloc_v2,                (device_address *, size_t))                  \
    X(free,            cuMemFree_v2,                 (device_address))                            \
    X(allocate_pinned, cuMemHostAlloc,               (void **, size_t, unsigned))                 \
    X(free_pinned,     cuMemFreeHost,                (void *))                                    \
    X(create_stream,   cuStreamCreate,               (driver_stream *, unsigned))                 \
    X(destroy_stream,  cuStreamDestroy_v2,           (driver_stream))                             \
    X(wait,            cuStreamSynchronize,          (driver_stream))                             \
    X(upload,          cuMemcpyHtoDAsync_v2,         (device_address, const void *, size_t, driver_stream)) \
    X(download,        cuMemcpyDtoHAsync_v2,         (void *, device_address, size_t, driver_stream)) \
    X(launch,          cuLaunchKernel,               (driver_function, unsigned, unsigned, unsigned, \
                                                      unsigned, unsigned, unsigned, unsigned,     \
                                                      driver_stream, void **, void **))
/* clang-format on */

#define DRIVER_FIELD(field, symbol, parameters) driver_result(*field) parameters;

struct driver {
    EACH_DRIVER_CALL(DRIVER_FIELD)
};

/* Loads libcuda.so.1, which then stays loaded, and initialises it. */
bool driver_open(struct driver *driver, struct error *err);

/* Whether the result is success. If not, `err` says that the GPU could not do `action`, and why. */
bool driver_check(const struct driver *driver, driver_result result, const char *action,
                  struct error *err);

#endif
