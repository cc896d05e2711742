/* The executor's share of the interface: lanes, and room for temporaries. */
#include "gpu/gpu.h"

#include <stdio.h>

#include "gpu/batch_lane.h"
#include "gpu/lane.h"

enum {
    LANES_MAX = 8,  /* each has its own pinned memory, which is slow to allocate */
    LANES_SHARE = 4 /* this fraction of the device's memory is kept for lanes */
};

static bool open_lane(struct executor *executor, const struct workload *workload,
                      struct budget *budget, struct lane **lane, struct error *err)
{
    struct pool *pool = &((struct gpu_executor *)executor)->pool;
    return workload->batches ? gpu_batch_lane_open(pool, workload->batches, budget, lane, err)
                             : gpu_lane_open(pool, workload, budget, lane, err);
}

static void *hold(struct executor *executor, size_t size, bool is_temporary, struct error *err)
{
    struct gpu_executor *gpu = (struct gpu_executor *)executor;
    if (is_temporary && (int64_t)size > gpu->hold_left) {
        error_set(err, "the rest of the GPU's memory is kept for tasks");
        return NULL;
    }
    void *address = pool_take(&gpu->pool, POOL_DEVICE, size, err);
    gpu->hold_left -= address ? (int64_t)size : 0;
    return address;
}

static void release(struct executor *executor, void *address, size_t size)
{
    struct gpu_executor *gpu = (struct gpu_executor *)executor;
    pool_give(&gpu->pool, address);
    gpu->hold_left += (int64_t)size;
}

static void close_executor(void *object)
{
    struct gpu_executor *gpu = object;
    pool_close(&gpu->pool);
    device_close(&gpu->device);
}

struct gpu_executor *gpu_executor_open(struct arena *arena, int ordinal, struct error *err)
{
    struct gpu_executor *gpu = arena_alloc(arena, 1, sizeof *gpu, err);
    if (!gpu || !arena_defer(arena, close_executor, gpu, err) ||
        !device_open(&gpu->device, ordinal, err))
        return NULL;
    const struct driver *driver = &gpu->device.driver;
    size_t left, total;
    if (!driver_check(driver, driver->memory_left(&left, &total), "tell its free memory", err))
        return NULL;
    snprintf(gpu->name, sizeof gpu->name, "gpu:%d (%s)", ordinal, gpu->device.facts.name);
    gpu->executor = (struct executor){gpu->name, open_lane, LANES_MAX, hold, release};
    gpu->pool = (struct pool){&gpu->device, .budget = arena->budget};
    gpu->memory = (int64_t)left;
    gpu->hold_left = gpu->memory - gpu->memory / LANES_SHARE;
    return gpu;
}
