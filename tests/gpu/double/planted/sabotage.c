/* Plants a fault in tensq's own kernels, by standing between them and the double. That takes only
 * the linker's --wrap, where a changed copy of the sources would take a compilation for each fault.
 * GPU_DOUBLE_PLANT is "wait", "shared", or a barrier's site, such as "cuda/fold.cuh:12". */
#include <stdlib.h>
#include <string.h>

#include "../device.h"
#include "../fence.h"

void __real_device_barrier(const char *site);
void __wrap_device_barrier(const char *site);
void __real_device_await_copies(size_t left);
void __wrap_device_await_copies(size_t left);
void __real_fence_resize(struct fence *fence, size_t size, size_t alignment);
void __wrap_fence_resize(struct fence *fence, size_t size, size_t alignment);

static const char *plant = "";

__attribute__((constructor)) static void read_plant(void)
{
    const char *text = getenv("GPU_DOUBLE_PLANT");
    if (text)
        plant = text;
}

void __wrap_device_barrier(const char *site)
{
    if (strcmp(plant, site) != 0)
        __real_device_barrier(site);
}

void __wrap_device_await_copies(size_t left)
{
    if (strcmp(plant, "wait") != 0)
        __real_device_await_copies(left);
}

/* Only shared memory is ever resized. */
void __wrap_fence_resize(struct fence *fence, size_t size, size_t alignment)
{
    __real_fence_resize(fence, strcmp(plant, "shared") == 0 ? size / 2 : size, alignment);
}
