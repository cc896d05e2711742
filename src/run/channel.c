/* Choosing between memory, a mapping, the device and a buffer for each port. */
#include "run/channel.h"

#include "bytecode/product.h"

/* Below this many bytes a run, a mapping is faster than a system call for each. */
enum { SHORT_RUN_SIZE = 2048 };

/* A mapping counts as resident memory, so it is kept for transposes: short runs whose neighbours
 * other tasks will want. */
static bool has_short_runs(const struct stage *stage, const struct port *port,
                           const struct window *window)
{
    if (window->size == window->run ||
        window->run * (int64_t)dtype_size(port->dtype) >= SHORT_RUN_SIZE)
        return false;
    for (int i = 0; i < window->inside; i++)
        if (stage->workload.largest.extent[window->axes[i]] < stage->domain.extent[window->axes[i]])
            return true;
    return false;
}

/* Gaps may make the runs long, but then several tasks would each read all of them. */
static bool is_scattered(const struct stage *stage, const struct channel *channel)
{
    struct window exact;
    window_init(&exact, channel->port, &stage->workload.largest, false);
    return has_short_runs(stage, channel->port, &channel->window) ||
           (channel->window.size > 2 * exact.size && has_short_runs(stage, channel->port, &exact));
}

/* A product packs its operands itself, so a copy would only be in the way unless it stays in cache
 * and comes in long runs. */
static bool is_packed_in_place(const struct stage *stage, const struct channel *channel)
{
    enum { CACHED_SIZE = 2 << 20, LONG_RUN_SIZE = 16 << 10 };
    const struct window *window = &channel->window;
    int64_t size = (int64_t)dtype_size(channel->port->dtype);
    return stage->workload.product &&
           (window->size > CACHED_SIZE / size ||
            (window->size > window->run && window->run < LONG_RUN_SIZE / size));
}

/* Whether the window is long and mostly gaps, as in a box that was stretched across the file. */
static bool is_sparse(const struct stage *stage, const struct channel *channel)
{
    enum { LONG_WINDOW_SIZE = 1 << 20, SPARSE = 8 };
    const struct box *box = &stage->workload.largest;
    int64_t size = channel->window.size;
    return size > LONG_WINDOW_SIZE / (int64_t)dtype_size(channel->port->dtype) &&
           size / SPARSE > box_count(box, false) * box_count(box, true);
}

/* A program has no two equal loads, but a product may, as in the dot product of x with x. */
static bool has_equal_factors(const struct stage *stage)
{
    if (!stage->workload.product)
        return false;
    const struct port *left = &stage->loads[PRODUCT_LEFT], *right = &stage->loads[PRODUCT_RIGHT];
    return left->storage == right->storage && left->access.offset == right->access.offset &&
           memcmp(left->access.stride, right->access.stride,
                  (size_t)stage->domain.rank * sizeof *left->access.stride) == 0;
}

struct channel *channels_open(struct arena *arena, const struct stage *stage,
                              const struct executor *executor, struct error *err)
{
    int loads = stage->program.load_count, count = loads + stage->program.store_count;
    struct channel *channels = arena_alloc(arena, (size_t)count, sizeof *channels, err);
    for (int i = 0; channels && i < count; i++) {
        struct channel *channel = &channels[i];
        channel->port = i < loads ? &stage->loads[i] : &stage->stores[i - loads];
        const struct storage *storage = channel->port->storage;
        if (!storage)
            continue;
        window_init(&channel->window, channel->port, &stage->workload.largest, i < loads);
        if (is_sparse(stage, channel))
            window_init(&channel->window, channel->port, &stage->workload.largest, false);
        channel->memory = i < loads ? storage->source->memory : storage->sink->memory;
        if (i < loads && !channel->memory && storage->source->map && !storage->source->sequential &&
            (is_scattered(stage, channel) ||
             (!executor_has_device(executor) && is_packed_in_place(stage, channel))))
            channel->memory = storage->source->map(storage->source);
        channel->direct = executor_has_device(executor) ? storage->address : channel->memory;
    }
    if (channels && !executor_has_device(executor) && has_equal_factors(stage))
        channels[PRODUCT_RIGHT].is_twin = true;
    return channels;
}
