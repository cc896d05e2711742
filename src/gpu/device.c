/* Finding, opening and closing a device. */
#include "gpu/device.h"

#include "base/sizes.h"
#include "gpu/image.h"

bool device_count(struct driver *driver, int *count, struct error *err)
{
    if (gpu_image_size == 0) {
        error_set(err,
                  "no GPU: this tensq was built without nvcc, so it has only the CPU executor");
        return error_hint(err, "install the CUDA toolkit, put nvcc on PATH and build again");
    }
    return driver_open(driver, err) &&
           driver_check(driver, driver->device_count(count), "be counted", err) &&
           (*count > 0 || error_set(err, "no GPU: the NVIDIA driver finds no device"));
}

static bool describe(const struct driver *driver, int ordinal, int *handle,
                     struct device_facts *facts, struct error *err)
{
    driver_result result = driver->device(handle, ordinal);
    if (result == DRIVER_SUCCESS)
        result = driver->device_name(facts->name, sizeof facts->name, *handle);
    if (result == DRIVER_SUCCESS)
        result = driver->total_memory(&facts->memory, *handle);
    if (result == DRIVER_SUCCESS)
        result = driver->attribute(&facts->major, DRIVER_ATTRIBUTE_MAJOR, *handle);
    if (result == DRIVER_SUCCESS)
        result = driver->attribute(&facts->minor, DRIVER_ATTRIBUTE_MINOR, *handle);
    if (result == DRIVER_SUCCESS)
        result =
            driver->attribute(&facts->multiprocessors, DRIVER_ATTRIBUTE_MULTIPROCESSORS, *handle);
    if (result == DRIVER_SUCCESS)
        result = driver->version(&facts->driver_version);
    return driver_check(driver, result, "describe itself", err);
}

bool device_describe(const struct driver *driver, int ordinal, struct device_facts *facts,
                     struct error *err)
{
    int handle;
    return describe(driver, ordinal, &handle, facts, err);
}

static bool load_kernels(struct device *device, struct error *err)
{
    const struct driver *driver = &device->driver;
    driver_module module;
    driver_result result = driver->load_module(&module, gpu_image);
    if (result == DRIVER_SUCCESS)
        device->module = module;
    const struct {
        driver_function *function;
        const char *name;
    } kernels[] = {{&device->interpreter, "tensq_interpret"},
                   {&device->folder, "tensq_fold"},
                   {&device->large_folder, "tensq_fold_large"},
                   {&device->softmaxer, "tensq_softmax"},
                   {&device->chainer, "tensq_chain"},
                   {&device->broad_multiplier, "tensq_multiply_broadly"},
                   {&device->applier, "tensq_apply"},
                   {&device->multiplier, "tensq_multiply"},
                   {&device->factoriser, "tensq_factorise"},
                   {&device->transformer, "tensq_transform"}};
    for (size_t i = 0; result == DRIVER_SUCCESS && i < COUNT_OF(kernels); i++)
        result = driver->function(kernels[i].function, module, kernels[i].name);
    if (driver_check(driver, result, "load tensq's kernels", err))
        return true;
    const struct device_facts *facts = &device->facts;
    return result != DRIVER_OUT_OF_MEMORY &&
           error_hint(err,
                      "%s has compute capability %d.%d and a driver for CUDA %d; tensq needs 7.5 "
                      "or more, and a driver as new as the nvcc that built it",
                      facts->name, facts->major, facts->minor, facts->driver_version / 1000);
}

bool device_open(struct device *device, int ordinal, struct error *err)
{
    *device = (struct device){0};
    const struct driver *driver = &device->driver;
    int count;
    if (!device_count(&device->driver, &count, err))
        return false;
    if (ordinal >= count) {
        error_set(err, "there is no gpu:%d: the driver finds %d device%s", ordinal, count,
                  count == 1 ? "" : "s");
        return error_hint(err, "`tensq devices` lists them");
    }
    driver_context context;
    if (!describe(driver, ordinal, &device->handle, &device->facts, err) ||
        !driver_check(driver, driver->retain_context(&context, device->handle), "be opened", err))
        return false;
    device->context = context;
    return device_enter(device, err) && load_kernels(device, err);
}

bool device_enter(const struct device *device, struct error *err)
{
    return driver_check(&device->driver, device->driver.enter_context(device->context),
                        "be used from this thread", err);
}

bool device_open_stream(const struct device *device, driver_stream *stream, struct error *err)
{
    driver_stream created;
    driver_result result = device->driver.create_stream(&created, DRIVER_STREAM_NON_BLOCKING);
    if (result == DRIVER_SUCCESS)
        *stream = created;
    return driver_check(&device->driver, result, "create a stream", err);
}

void device_close_stream(const struct device *device, driver_stream stream)
{
    if (!stream)
        return;
    device->driver.wait(stream);
    device->driver.destroy_stream(stream);
}

bool device_launch(const struct device *device, driver_function kernel, int64_t blocks,
                   int64_t threads, int64_t shared, driver_stream stream, void *parameter,
                   struct error *err)
{
    return driver_check(&device->driver,
                        device->driver.launch(kernel, (unsigned)blocks, 1, 1, (unsigned)threads, 1,
                                              1, (unsigned)shared, stream, &parameter, NULL),
                        "start a kernel", err);
}

void device_close(struct device *device)
{
    if (device->module)
        device->driver.unload_module(device->module);
    if (device->context)
        device->driver.release_context(device->handle);
}
