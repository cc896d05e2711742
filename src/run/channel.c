/* Choosing between memory, a mapping, the device and a buffer for each port. */
#include "run/channel.h"

#include <stdlib.h>

#include "base/sizes.h"
#include "bytecode/product.h"

/* As in a transpose: runs that cost less than their system calls, and whose neighbours other tasks
 * will want. */
static bool has_short_runs(const struct section *section, const struct port *port,
                           const struct window *window)
{
    if (window->size == window->run ||
        window->run * (int64_t)dtype_size(port->dtype) >= CHANNEL_CALL_COST)
        return false;
    for (int i = 0; i < window->inside; i++)
        if (section->workload.largest.extent[window->axes[i]] <
            section->domain.extent[window->axes[i]])
            return true;
    return false;
}

/* Gaps may make the runs long, but then several tasks would each read all of them. */
static bool is_scattered(const struct section *section, const struct channel *channel)
{
    struct window exact;
    window_init(&exact, channel->port, &section->workload.largest, false);
    return has_short_runs(section, channel->port, &channel->window) ||
           (channel->window.size > 2 * exact.size &&
            has_short_runs(section, channel->port, &exact));
}

/* A product packs its operands itself, so a copy would only be in the way unless it stays in cache
 * and comes in long runs. */
static bool is_packed_in_place(const struct section *section, const struct channel *channel)
{
    enum { CACHED_SIZE = 2 << 20, LONG_RUN_SIZE = 16 << 10 };
    const struct window *window = &channel->window;
    int64_t size = (int64_t)dtype_size(channel->port->dtype);
    return section->workload.product &&
           (window->size > CACHED_SIZE / size ||
            (window->size > window->run && window->run < LONG_RUN_SIZE / size));
}

/* Whether the window is long and mostly gaps, as in a box that was stretched across the file. */
static bool is_sparse(const struct section *section, const struct channel *channel)
{
    enum { LONG_WINDOW_SIZE = 1 << 20, SPARSE = 8 };
    const struct box *box = &section->workload.largest;
    int64_t size = channel->window.size;
    return size > LONG_WINDOW_SIZE / (int64_t)dtype_size(channel->port->dtype) &&
           size / SPARSE > box_count(box, false) * box_count(box, true);
}

/* A program has no two equal loads, but a product may, as in the dot product of x with x. */
static bool has_equal_factors(const struct section *section)
{
    if (!section->workload.product)
        return false;
    const struct port *left = &section->loads[PRODUCT_LEFT],
                      *right = &section->loads[PRODUCT_RIGHT];
    return left->storage == right->storage && left->access.offset == right->access.offset &&
           memcmp(left->access.stride, right->access.stride,
                  (size_t)section->domain.rank * sizeof *left->access.stride) == 0;
}

/* A mapping counts as resident memory, so a source that only streams by a few times gets none. */
const char *channel_reach(const struct storage *storage, double cost, bool wanted)
{
    enum { PASSES_MAX = 6 };
    struct source *source = storage->source;
    if (source->memory || !source->map || source->sequential)
        return source->memory;
    double foreseen = source->read_cost + cost * storage->reader_count;
    source->read_cost += cost;
    return wanted || foreseen > PASSES_MAX * (double)(storage_size(storage) + CHANNEL_CALL_COST)
               ? source->map(source)
               : NULL;
}

/* A load that fits one task is read only once by each worker. */
static double cost_of_reading(const struct section *section, const struct channel *channel)
{
    const struct window *window = &channel->window;
    double moves = 1, tasks = 1;
    for (int axis = 0; axis < section->domain.rank; axis++) {
        double boxes = (double)size_divide_up(section->domain.extent[axis],
                                              section->workload.largest.extent[axis]);
        tasks *= boxes;
        moves *= channel->port->access.stride[axis] != 0 ? boxes : 1;
    }
    int64_t runs = window->size / window->run;
    return (moves > 1 ? tasks : 1) *
           (double)(window->size * (int64_t)dtype_size(channel->port->dtype) +
                    runs * CHANNEL_CALL_COST);
}

/* Borrowed elements come from memory while the loops run. That is slower than a copy if they are
 * taken in the order of many axes, or into a tile whose columns are folded only afterwards. */
static bool gains_by_borrowing(const struct section *section, const struct channel *load)
{
    enum { AXES_MAX = 3, RUN_SIZE_MIN = 16 << 10 };
    const struct window *window = &load->window;
    const struct program *program = &section->program;
    bool folds_columns = section->workload.splits && section->workload.kept_inside;
    for (int i = 0; folds_columns && i < program->cell_count; i++)
        if (program->cells[i].kind == CELL_TILE && program->cells[i].wide)
            return false;
    return window->size == window->run && window->rank <= AXES_MAX &&
           window->run * (int64_t)dtype_size(load->port->dtype) >= RUN_SIZE_MIN;
}

/* As in a column of a matrix: many runs that cost less than their system calls, and lie close. */
static bool has_many_short_runs(const struct channel *load)
{
    enum { RUNS_MIN = 512, PITCH_MAX = 64 << 10 };
    const struct window *window = &load->window;
    int64_t size = (int64_t)dtype_size(load->port->dtype);
    return window->rank == window->inside + 1 && window->size / window->run >= RUNS_MIN &&
           window->run * size < CHANNEL_CALL_COST &&
           llabs(load->port->access.stride[window->axes[window->inside]]) <= PITCH_MAX / size;
}

static void open_load(struct channel *load, const struct section *section, bool has_device)
{
    window_init(&load->window, load->port, &section->workload.largest, true);
    if (is_sparse(section, load))
        window_init(&load->window, load->port, &section->workload.largest, false);
    if (!(load->memory = load->port->storage->source->memory))
        load->memory = channel_reach(load->port->storage, cost_of_reading(section, load),
                                     is_scattered(section, load) ||
                                         (section->link && section->link->expands) ||
                                         (!has_device && is_packed_in_place(section, load)));
    load->borrows = !has_device && !load->memory && load->port->storage->source->lend &&
                    (gains_by_borrowing(section, load) || has_many_short_runs(load));
}

struct channel *channels_open(struct arena *arena, const struct section *section,
                              const struct executor *executor, struct error *err)
{
    const struct program *program = &section->program;
    int loads = program->load_count, count = loads + program->store_count;
    bool has_device = executor_has_device(executor);
    struct channel *channels = arena_alloc(arena, (size_t)count, sizeof *channels, err);
    for (int i = 0; channels && i < count; i++) {
        struct channel *channel = &channels[i];
        channel->port = &section->loads[i];
        channel->is_wide =
            i >= loads && program->cells && program_store_is_wide(program, i - loads);
        const struct storage *storage = channel->port->storage;
        if (!storage)
            continue;
        if (i < loads && !port_is_local(channel->port)) {
            open_load(channel, section, has_device);
        } else {
            window_init(&channel->window, channel->port, &section->workload.largest, false);
            channel->memory = storage->sink ? storage->sink->memory : NULL;
        }
        channel->direct = has_device ? storage->address : channel->memory;
    }
    if (channels && !has_device && has_equal_factors(section))
        channels[PRODUCT_RIGHT].is_twin = true;
    return channels;
}

static void close_lane(void *lane)
{
    ((struct lane *)lane)->close(lane);
}

bool channel_open_lane(struct arena *arena, struct executor *executor,
                       const struct workload *workload, struct lane **lane, struct error *err)
{
    return executor->open(executor, workload, arena->budget, lane, err) &&
           arena_defer(arena, close_lane, *lane, err);
}
