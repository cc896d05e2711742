/* Allocating for the largest batch, and copying through pinned memory. */
#include "gpu/batch_lane.h"

#include "base/sizes.h"
#include "gpu/batch_run.h"

enum { STAGING_SIZE_MIN = 16 << 10, STAGING_SIZE_MAX = 2 << 20 };

bool batch_lane_send(struct gpu_batch_lane *lane, char *to, const void *from, size_t size,
                     struct error *err)
{
    const struct driver *driver = &lane->pool->device->driver;
    driver_result result = DRIVER_SUCCESS;
    for (size_t at = 0; at < size && result == DRIVER_SUCCESS; at += lane->staging_size) {
        size_t piece = size - at < lane->staging_size ? size - at : lane->staging_size;
        memcpy(lane->staging, (const char *)from + at, piece);
        result = driver->upload(device_address_of(to) + at, lane->staging, piece, lane->stream);
        result = result == DRIVER_SUCCESS ? driver->wait(lane->stream) : result;
    }
    return driver_check(driver, result, "receive data", err);
}

bool batch_lane_fetch(struct gpu_batch_lane *lane, void *to, const char *from, size_t size,
                      struct error *err)
{
    const struct driver *driver = &lane->pool->device->driver;
    driver_result result = DRIVER_SUCCESS;
    for (size_t at = 0; at < size && result == DRIVER_SUCCESS; at += lane->staging_size) {
        size_t piece = size - at < lane->staging_size ? size - at : lane->staging_size;
        result = driver->download(lane->staging, device_address_of(from) + at, piece, lane->stream);
        result = result == DRIVER_SUCCESS ? driver->wait(lane->stream) : result;
        if (result == DRIVER_SUCCESS)
            memcpy((char *)to + at, lane->staging, piece);
    }
    return driver_check(driver, result, "finish its work", err);
}

static void close_lane(struct lane *base)
{
    struct gpu_batch_lane *lane = (struct gpu_batch_lane *)base;
    device_close_stream(lane->pool->device, lane->stream);
    const char *blocks[] = {lane->staging,   lane->arrays[0], lane->arrays[1], lane->arrays[2],
                            lane->tables[0], lane->tables[1], lane->work[0],   lane->work[1],
                            lane->flags,     lane->carried};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        pool_give(lane->pool, blocks[i]);
    budget_free(lane->budget, lane->runs);
    budget_free(lane->budget, lane->firsts);
    budget_free(lane->budget, lane->fourier_tables);
    budget_free(lane->budget, lane);
}

bool batch_lane_take(struct gpu_batch_lane *lane, char **block, int64_t count, size_t size,
                     struct error *err)
{
    return count == 0 || (*block = pool_take(lane->pool, POOL_DEVICE, (size_t)count * size, err));
}

static bool equip(struct gpu_batch_lane *lane, const struct batch_load *load, struct error *err)
{
    const struct batch_extent *largest = &load->largest;
    int64_t staged = (size_max(largest->lists, 1) + 1) * (int64_t)sizeof(int64_t);
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++) {
        int64_t count = load->on_device[array] ? 0 : largest->counts[array];
        size_t size = batch_element_size(load->core, array);
        staged = size_max(staged, count * (int64_t)size);
        if (!batch_lane_take(lane, &lane->arrays[array], count, size, err))
            return false;
    }
    lane->staging_size =
        (size_t)size_clamp(staged + largest->longest, STAGING_SIZE_MIN, STAGING_SIZE_MAX);
    return gpu_batch_equip(lane, largest, err) &&
           batch_lane_take(lane, &lane->flags, 1, sizeof(unsigned), err) &&
           (lane->staging = pool_take(lane->pool, POOL_PINNED, lane->staging_size, err)) &&
           device_open_stream(lane->pool->device, &lane->stream, err) &&
           batch_lane_send(lane, lane->flags, &(unsigned){0}, sizeof(unsigned), err);
}

bool gpu_batch_lane_open(struct pool *pool, const struct batch_load *load, struct budget *budget,
                         struct lane **opened, struct error *err)
{
    struct gpu_batch_lane *lane = budget_alloc(budget, sizeof *lane, err);
    if (!lane)
        return false;
    *lane = (struct gpu_batch_lane){
        {gpu_batch_run, .close = close_lane}, pool, budget, load, .core = load->core};
    if (!equip(lane, load, err)) {
        close_lane(&lane->lane);
        return false;
    }
    *opened = &lane->lane;
    return true;
}
