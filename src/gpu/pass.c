/* Each kernel's grid of blocks. */
#include "gpu/pass.h"

#include "base/sizes.h"
#include "gpu/direct.h"

enum { BLOCK_THREADS = 128, POINTS_PER_THREAD = 8, SOFTMAX_FOLDS = 2 };

static int64_t threads_for(int64_t points, int64_t per_thread)
{
    return size_divide_up(points, per_thread * WARP_THREADS) * WARP_THREADS;
}

static bool start_chain(struct gpu_lane *lane, struct chain_launch job, struct error *err)
{
    const struct device *device = lane->pool->device;
    int64_t threads = size_min(threads_for(job.plane.width, CHAIN_RUN_LENGTH), BLOCK_THREADS_MAX);
    job.plane.tile_width = (uint32_t)threads * CHAIN_RUN_LENGTH;
    job.plane.tiles_across = (uint32_t)size_divide_up(job.plane.width, job.plane.tile_width);
    return device_launch(device, device->chainer,
                         (int64_t)job.plane.tiles_across * job.plane.height, threads, 0,
                         lane->stream, &job, err);
}

bool pass_start(struct gpu_lane *lane, const struct pass *pass, struct launch launch,
                struct error *err)
{
    const struct route *routes = (const struct route *)(lane->orders.host + lane->routes_at);
    if (pass->chain && direct_chain_suits(pass->chain, &launch, routes))
        return start_chain(lane, (struct chain_launch){launch, *pass->chain}, err);
    const struct device *device = lane->pool->device;
    launch.tiles_across = (uint32_t)size_divide_up(launch.width, launch.tile_width);
    int64_t tiles = launch.tiles_across * size_divide_up(launch.height, launch.tile_height);
    if (pass->kernel == KERNEL_FOLD) {
        int64_t threads = tiles * (pass->kept_across ? 1 : WARP_THREADS);
        bool is_large = lane->schedule.state_words > SMALL_STATE_WORDS;
        return device_launch(device, is_large ? device->large_folder : device->folder,
                             size_divide_up(threads, BLOCK_THREADS), BLOCK_THREADS, 0, lane->stream,
                             &launch, err);
    }
    if (pass->kernel == KERNEL_SOFTMAX) {
        int64_t threads = threads_for(launch.width, RUN_LENGTH);
        return device_launch(device, device->softmaxer, tiles, threads,
                             SOFTMAX_FOLDS * threads / WARP_THREADS * (int64_t)sizeof(uint64_t),
                             lane->stream, &launch, err);
    }
    int64_t warps = launch.tile_height * launch.tile_width / (POINTS_PER_THREAD * WARP_THREADS);
    int64_t threads = size_clamp(warps * WARP_THREADS, WARP_THREADS, BLOCK_THREADS);
    return device_launch(device, device->interpreter, tiles, threads, pass->arena_size,
                         lane->stream, &launch, err);
}
