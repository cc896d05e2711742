/* The GPUs that the driver offers, and the context and kernels of one. */
#ifndef TENSQ_GPU_DEVICE_H
#define TENSQ_GPU_DEVICE_H

#include "gpu/driver.h"

enum { DEVICE_NAME_SIZE = 128 };

struct device_facts {
    char name[DEVICE_NAME_SIZE];
    size_t memory;
    int major, minor; /* the compute capability */
    int multiprocessors;
    int driver_version; /* the CUDA version that it serves, as 13000 for 13.0 */
};

struct device {
    struct driver driver;
    struct device_facts facts;
    int handle;
    driver_context context;
    driver_module module;
    driver_function interpreter, folder, large_folder, softmaxer, chainer, applier;
    driver_function multiplier, broad_multiplier, factoriser, transformer;
};

/* Opens the driver. It is an error if this build has no kernels, or there is no device. */
bool device_count(struct driver *driver, int *count, struct error *err);

bool device_describe(const struct driver *driver, int ordinal, struct device_facts *facts,
                     struct error *err);

/* Leaves the context current. Close the device even if this fails. */
bool device_open(struct device *device, int ordinal, struct error *err);

/* Makes the context current on this thread, as every other call to the driver needs. */
bool device_enter(const struct device *device, struct error *err);

/* Leaves `stream` as it is on failure. */
bool device_open_stream(const struct device *device, driver_stream *stream, struct error *err);

/* Waits for whatever a failure has left queued. NULL is allowed. */
void device_close_stream(const struct device *device, driver_stream stream);

/* Queues a kernel that takes one struct. `shared` is the bytes of each block's shared memory. */
bool device_launch(const struct device *device, driver_function kernel, int64_t blocks,
                   int64_t threads, int64_t shared, driver_stream stream, void *parameter,
                   struct error *err);

void device_close(struct device *device);

#endif
