/* Setting a worker up, moving it to a task, and reading that task's loads. */
#include "run/worker.h"

#include "base/sizes.h"
#include "run/store.h"

static bool open_buffer(struct worker *worker, struct arena *arena, int index, struct error *err)
{
    const struct channel *channel = &worker->loads[index];
    struct lane *lane = worker->lane;
    size_t size = (size_t)channel->window.size * dtype_size(channel->port->dtype);
    size_t room = index >= worker->stage->program.load_count ? store_headroom(channel) : 0;
    char *bytes = lane->buffer ? lane->buffer(lane, index, room + size, err)
                               : arena_block(arena, room + size, err);
    if (!bytes)
        return false;
    worker->buffers[index].start = lane->buffer ? NULL : bytes;
    worker->buffers[index].bytes = lane->buffer ? bytes + room : bytes;
    return true;
}

static void close_lane(void *lane)
{
    ((struct lane *)lane)->close(lane);
}

bool worker_open(struct worker *worker, struct arena *arena, struct executor *executor,
                 const struct stage *stage, const struct channel *channels, struct error *err)
{
    int loads = stage->program.load_count, count = loads + stage->program.store_count;
    *worker = (struct worker){.stage = stage, .loads = channels, .stores = channels + loads};
    worker->operands = arena_alloc(arena, (size_t)count, sizeof *worker->operands, err);
    worker->buffers = arena_alloc(arena, (size_t)count, sizeof *worker->buffers, err);
    if (!worker->operands || !worker->buffers ||
        !executor->open(executor, &stage->workload, arena->budget, &worker->lane, err) ||
        !arena_defer(arena, close_lane, worker->lane, err))
        return false;
    worker->task = (struct task){.loads = worker->operands, .stores = worker->operands + loads};
    for (int i = 0; i < count; i++) {
        const struct channel *channel = &channels[i];
        bool buffered = channel->port->storage && !channel->direct;
        memcpy(worker->operands[i].stride,
               buffered ? channel->window.stride : channel->port->access.stride,
               sizeof worker->operands[i].stride);
        worker->buffers[i].position = -1;
        if (buffered && !channel->is_twin && !open_buffer(worker, arena, i, err))
            return false;
    }
    const struct sink *sink = stage->stores[0].storage->sink;
    return sink->memory || !sink->encode ||
           (worker->encoded = arena_block(
                arena, (size_t)worker->stores[0].window.size * sink->encoded_size, err));
}

int64_t worker_position(const struct worker *worker, const struct port *port)
{
    int64_t position = port->access.offset;
    for (int axis = 0; axis < worker->task.box.rank; axis++)
        position += worker->origin[axis] * port->access.stride[axis];
    return position;
}

void worker_locate(struct worker *worker, int64_t kept_box, int64_t reduced_box)
{
    const struct stage *stage = worker->stage;
    const struct box *domain = &stage->domain, *largest = &stage->workload.largest;
    struct task *task = &worker->task;
    task->box = *largest;
    task->first_reduced = 0;
    int64_t reduced_stride = 1;
    for (int axis = domain->rank; axis-- > 0;) {
        bool reduced = domain->reduced >> axis & 1;
        int64_t *number = reduced ? &reduced_box : &kept_box;
        int64_t boxes = size_divide_up(domain->extent[axis], largest->extent[axis]);
        int64_t origin = worker->origin[axis] = *number % boxes * largest->extent[axis];
        *number /= boxes;
        task->box.extent[axis] = size_min(largest->extent[axis], domain->extent[axis] - origin);
        if (reduced) {
            task->first_reduced += origin * reduced_stride;
            reduced_stride *= domain->extent[axis];
        }
    }
    for (int i = 0, index = stage->program.load_count; i < stage->program.store_count;
         i++, index++) {
        const struct channel *store = &worker->stores[i];
        int64_t offset =
            worker_position(worker, store->port) * (int64_t)dtype_size(store->port->dtype);
        worker->operands[index].data =
            store->direct ? (char *)store->direct + offset : worker->buffers[index].bytes;
    }
}

static bool read_load(struct worker *worker, int index, struct error *err)
{
    const struct channel *channel = &worker->loads[index];
    const struct port *port = channel->port;
    const struct box *box = &worker->task.box;
    struct worker_buffer *buffer = &worker->buffers[index];
    struct operand *operand = &worker->operands[index];
    if (channel->is_twin) {
        *operand = operand[-1];
        return true;
    }
    int64_t position = worker_position(worker, port), size = (int64_t)dtype_size(port->dtype);
    operand->unchanged = position == buffer->position &&
                         memcmp(box->extent, buffer->box.extent, sizeof box->extent) == 0;
    buffer->position = operand->origin = position;
    buffer->box = *box;
    if (channel->direct)
        operand->data = (char *)channel->direct + position * size;
    if (channel->direct || !port->storage || operand->unchanged)
        return true;
    struct source *source = port->storage->source;
    struct runs runs;
    runs_begin(&runs, &channel->window, &port->access, box, position);
    operand->data = buffer->bytes + runs.origin * size;
    do {
        char *place = buffer->bytes + runs.place * size;
        if (channel->memory)
            memcpy(place, channel->memory + runs.first * size, (size_t)(runs.length * size));
        else if (!source->read(source, runs.first, runs.length, place, err))
            return false;
    } while (runs_next(&runs, &channel->window, &port->access, box));
    return true;
}

bool worker_read(struct worker *worker, bool pipes, struct error *err)
{
    for (int i = 0; i < worker->stage->program.load_count; i++)
        if (channel_is_pipe(&worker->loads[i]) == pipes && !read_load(worker, i, err))
            return false;
    return true;
}
