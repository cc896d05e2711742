/* A thread takes one item of a job. */
#include "gpu/launcher.h"

#include "base/sizes.h"

enum { THREADS = 128 };

bool launcher_start(struct launcher *l, enum batch_job job, int64_t items, const char *from,
                    const char *to)
{
    struct batch_launch launch = l->launch;
    launch.job = job;
    launch.items = items;
    launch.from = device_address_of(from);
    launch.to = device_address_of(to);
    const struct device *device = l->lane->pool->device;
    return device_launch(device, device->applier, size_divide_up(items, THREADS), THREADS, 0,
                         l->lane->stream, &launch, l->err);
}

bool launcher_use_lists(struct launcher *l, int table, const int64_t *offsets, int64_t lists)
{
    l->launch.offsets = device_address_of(l->lane->tables[table]);
    l->launch.lists = lists;
    return batch_lane_send(l->lane, l->lane->tables[table], offsets,
                           (size_t)(lists + 1) * sizeof *offsets, l->err);
}
