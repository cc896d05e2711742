/* Binding the driver, and its errors as messages. */
#include "gpu/driver.h"

#include <dlfcn.h>
#include <string.h>

#include "base/sizes.h"

#define DRIVER_LIBRARY "libcuda.so.1"
#define DRIVER_SYMBOL(field, symbol, parameters) {#symbol, offsetof(struct driver, field)},

static bool bind_calls(struct driver *driver, struct error *err)
{
    static const struct {
        const char *name;
        size_t offset;
    } symbols[] = {EACH_DRIVER_CALL(DRIVER_SYMBOL)};
    void *library = dlopen(DRIVER_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return error_set(err, "no GPU: the NVIDIA driver is missing: %s", dlerror());
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        void *call = dlsym(library, symbols[i].name);
        if (!call)
            return error_set(err, "no GPU: the NVIDIA driver is too old: %s lacks %s",
                             DRIVER_LIBRARY, symbols[i].name);
        memcpy((char *)driver + symbols[i].offset, &call, sizeof call);
    }
    return true;
}

bool driver_open(struct driver *driver, struct error *err)
{
    if (!bind_calls(driver, err))
        return false;
    driver_result result = driver->init(0);
    if (result == DRIVER_STUB_LIBRARY)
        return error_set(err,
                         "no GPU: the NVIDIA driver is missing: the %s that was found is the "
                         "CUDA toolkit's stub",
                         DRIVER_LIBRARY);
    if (result == DRIVER_NO_DEVICE)
        return error_set(err, "no GPU: the NVIDIA driver finds no device");
    return driver_check(driver, result, "start its driver", err);
}

bool driver_check(const struct driver *driver, driver_result result, const char *action,
                  struct error *err)
{
    if (result == DRIVER_SUCCESS)
        return true;
    const char *reason = NULL;
    if (driver->error_string(result, &reason) != DRIVER_SUCCESS || !reason)
        reason = "unknown error";
    return error_set(err, "the GPU could not %s: %s (CUDA error %u)", action, reason, result);
}
