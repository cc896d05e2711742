/* Modules and launches. Whatever fatbin is loaded, its kernels are those compiled into the double.
 */
#include <string.h>

#include "context.h"
#include "journal.h"
#include "stream.h"

#define FATBIN_MAGIC UINT32_C(0xba55ed50)

enum { MAX_KERNELS = 64, IMAGE_ALIGNMENT = 8 };

struct CUfunc_st {
    const struct kernel *kernel; /* set when it is asked for */
};

struct CUmod_st {
    struct resource resource;
    struct CUfunc_st functions[MAX_KERNELS];
};

driver_result cuModuleLoadData(driver_module *module, const void *image)
{
    BEGIN_CALL(NEEDS_CONTEXT, FAILURE_INVALID_IMAGE);
    if (!image || (uintptr_t)image % IMAGE_ALIGNMENT != 0)
        return REFUSE(INVALID_VALUE, "the image is null or misaligned");
    uint32_t magic;
    memcpy(&magic, image, sizeof magic);
    if (magic != FATBIN_MAGIC)
        return REFUSE(INVALID_IMAGE, "the image is not a fatbin");
    *module = context_add(RESOURCE_MODULE, sizeof **module);
    return DRIVER_SUCCESS;
}

driver_result cuModuleUnload(driver_module module)
{
    BEGIN_RELEASE(NEEDS_CONTEXT, FAILURE_UNKNOWN);
    if (!context_owns(RESOURCE_MODULE, module))
        return REFUSE(INVALID_HANDLE, "%p is not a module", (void *)module);
    if (!sticky_fault && stream_work_has_launches())
        call.failure = sticky_fault = REFUSE(LAUNCH_FAILED, "a kernel is still queued");
    context_remove(RESOURCE_MODULE, &module->resource);
    return call.failure;
}

driver_result cuModuleGetFunction(driver_function *function, driver_module module, const char *name)
{
    BEGIN_CALL(NEEDS_CONTEXT, FAILURE_NOT_FOUND);
    if (!context_owns(RESOURCE_MODULE, module))
        return REFUSE(INVALID_HANDLE, "%p is not a module", (void *)module);
    for (size_t i = 0; i < MAX_KERNELS && device_kernels[i].name; i++) {
        if (strcmp(device_kernels[i].name, name) == 0) {
            module->functions[i].kernel = &device_kernels[i];
            *function = &module->functions[i];
            return DRIVER_SUCCESS;
        }
    }
    return REFUSE(NOT_FOUND, "there is no kernel named '%s'", name);
}

static const struct kernel *kernel_of(driver_function function)
{
    for (driver_module module = context_first(RESOURCE_MODULE); module;
         module = context_next(module))
        for (size_t i = 0; i < MAX_KERNELS; i++)
            if (function == &module->functions[i] && context_owns(RESOURCE_MODULE, module))
                return function->kernel;
    return NULL;
}

driver_result cuLaunchKernel(driver_function function, unsigned blocks, unsigned grid_y,
                             unsigned grid_z, unsigned threads, unsigned block_y, unsigned block_z,
                             unsigned shared_bytes, driver_stream stream, void **parameters,
                             void **extra)
{
    BEGIN_CALL(NEEDS_CONTEXT, FAILURE_UNKNOWN);
    const struct kernel *kernel = kernel_of(function);
    if (!kernel)
        return REFUSE(INVALID_HANDLE, "%p is not a kernel", (void *)function);
    if (!context_owns(RESOURCE_STREAM, stream))
        return REFUSE(INVALID_HANDLE, "%p is not a stream", (void *)stream);
    if (grid_y != 1 || grid_z != 1 || block_y != 1 || block_z != 1)
        return REFUSE(INVALID_VALUE, "the double runs grids and blocks of one dimension");
    if (blocks == 0 || blocks > INT32_MAX)
        return REFUSE(INVALID_VALUE, "a grid of %u blocks", blocks);
    if (threads == 0 || threads > MAX_BLOCK_THREADS || threads > kernel->max_threads)
        return REFUSE(INVALID_VALUE, "a block of %u threads", threads);
    if (shared_bytes > MAX_SHARED_BYTES)
        return REFUSE(INVALID_VALUE, "%u bytes of shared memory", shared_bytes);
    if (!parameters || !parameters[0] || extra)
        return REFUSE(INVALID_VALUE, "the parameter must come through kernelParams");
    stream_add_launch(stream, &(struct grid){kernel, parameters[0], blocks, threads, shared_bytes});
    return DRIVER_SUCCESS;
}
