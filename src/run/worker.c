/* Moving a task's boxes between storages and a worker's buffers. */
#include "run/worker.h"

#include "base/sizes.h"

/* Below this many bytes a run, a mapping is faster than a system call for each. */
enum { SHORT_RUN_SIZE = 2048 };

/* Linux caches a write in the largest pieces that its offset is aligned to, and large pieces cost
 * far less. So a long write stops at a multiple of this, and its rest goes with the next one. */
enum { WRITE_ALIGNMENT = 256 << 10, LONG_WRITE_SIZE = 32 << 10 };

struct worker_buffer {
    char *bytes;
    int64_t position; /* of the box that was last read into it, or -1 */
    struct box box;

    /* A store that aligns its writes has room before `bytes` for the elements held back. */
    bool aligns;
    int64_t held_first, held_count;
};

/* A mapping counts as resident memory, so it is kept for transposes: short runs whose neighbours
 * other tasks will want. */
static bool is_scattered(const struct stage *stage, const struct channel *channel)
{
    const struct window *window = &channel->window;
    if (window->size == window->run ||
        window->run * (int64_t)dtype_size(channel->port->dtype) >= SHORT_RUN_SIZE)
        return false;
    for (int i = 0; i < window->inside; i++)
        if (stage->workload.largest.extent[window->axes[i]] < stage->domain.extent[window->axes[i]])
            return true;
    return false;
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

struct channel *channels_open(struct arena *arena, const struct stage *stage, struct error *err)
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
        channel->direct = i < loads ? storage->source->memory : storage->sink->memory;
        if (i < loads && !channel->direct && storage->source->map && !storage->source->sequential &&
            is_scattered(stage, channel))
            channel->direct = storage->source->map(storage->source);
    }
    return channels;
}

static void *allocate(struct arena *arena, size_t size, struct error *err)
{
    void *block = budget_alloc(arena->budget, size, err);
    return block && arena_adopt(arena, block, err) ? block : NULL;
}

static bool open_buffer(struct worker_buffer *buffer, struct arena *arena,
                        const struct channel *channel, bool is_store, struct error *err)
{
    const struct window *window = &channel->window;
    size_t size = (size_t)window->size * dtype_size(channel->port->dtype);
    buffer->aligns = is_store && !channel->port->storage->sink->ordered &&
                     window->size == window->run && size >= LONG_WRITE_SIZE;
    size_t room = buffer->aligns ? WRITE_ALIGNMENT : 0;
    char *bytes = allocate(arena, room + size, err);
    buffer->bytes = bytes ? bytes + room : NULL;
    return bytes != NULL;
}

static void close_lane(void *lane)
{
    ((struct lane *)lane)->close(lane);
}

bool worker_open(struct worker *worker, struct arena *arena, const struct executor *executor,
                 const struct stage *stage, const struct channel *channels, struct error *err)
{
    int loads = stage->program.load_count, count = loads + stage->program.store_count;
    *worker = (struct worker){.stage = stage, .loads = channels, .stores = channels + loads};
    worker->operands = arena_alloc(arena, (size_t)count, sizeof *worker->operands, err);
    worker->buffers = arena_alloc(arena, (size_t)count, sizeof *worker->buffers, err);
    if (!worker->operands || !worker->buffers)
        return false;
    worker->task = (struct task){.loads = worker->operands, .stores = worker->operands + loads};
    for (int i = 0; i < count; i++) {
        const struct channel *channel = &channels[i];
        bool buffered = channel->port->storage && !channel->direct;
        memcpy(worker->operands[i].stride,
               buffered ? channel->window.stride : channel->port->access.stride,
               sizeof worker->operands[i].stride);
        worker->buffers[i].position = -1;
        if (buffered && !open_buffer(&worker->buffers[i], arena, channel, i >= loads, err))
            return false;
    }
    const struct sink *sink = stage->stores[0].storage->sink;
    if (!sink->memory && sink->encode &&
        !(worker->encoded =
              allocate(arena, (size_t)worker->stores[0].window.size * sink->encoded_size, err)))
        return false;
    return executor->open(executor, &stage->workload, arena->budget, &worker->lane, err) &&
           arena_defer(arena, close_lane, worker->lane, err);
}

static int64_t position_of(const struct worker *worker, const struct port *port)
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
        int64_t offset = position_of(worker, store->port) * (int64_t)dtype_size(store->port->dtype);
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
    int64_t position = position_of(worker, port), size = (int64_t)dtype_size(port->dtype);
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
        if (!source->read(source, runs.first, runs.length, buffer->bytes + runs.place * size, err))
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

static void begin_store(const struct worker *worker, int index, struct runs *runs)
{
    const struct channel *store = &worker->stores[index];
    runs_begin(runs, &store->window, &store->port->access, &worker->task.box,
               position_of(worker, store->port));
}

void worker_encode(struct worker *worker)
{
    if (!worker->encoded)
        return;
    const struct sink *sink = worker->stores[0].port->storage->sink;
    struct runs runs;
    begin_store(worker, 0, &runs);
    worker->encoded_size =
        sink->encode(sink, runs.first, runs.length, worker->task.stores[0].data, worker->encoded);
}

static bool write_held(struct worker_buffer *buffer, const struct port *port, struct error *err)
{
    struct sink *sink = port->storage->sink;
    size_t held = (size_t)buffer->held_count * dtype_size(port->dtype);
    buffer->held_count = 0;
    return held == 0 || sink->write(sink, buffer->held_first, buffer->bytes - held, held, err);
}

static bool write_aligned(struct worker_buffer *buffer, const struct port *port,
                          const struct runs *run, struct error *err)
{
    if (run->first != buffer->held_first + buffer->held_count && !write_held(buffer, port, err))
        return false;
    struct sink *sink = port->storage->sink;
    int64_t size = (int64_t)dtype_size(port->dtype), end = run->first + run->length;
    int64_t first = run->first - buffer->held_count;
    int64_t rest = size_min((sink->header_size + end * size) % WRITE_ALIGNMENT / size, end - first);
    if (end - rest > first && !sink->write(sink, first, buffer->bytes - buffer->held_count * size,
                                           (size_t)((end - rest - first) * size), err))
        return false;
    memmove(buffer->bytes - rest * size, buffer->bytes + (run->length - rest) * size,
            (size_t)(rest * size));
    buffer->held_first = end - rest;
    buffer->held_count = rest;
    return true;
}

bool worker_flush(struct worker *worker, struct error *err)
{
    const struct program *program = &worker->stage->program;
    for (int i = 0; i < program->store_count; i++)
        if (!write_held(&worker->buffers[program->load_count + i], worker->stores[i].port, err))
            return false;
    return true;
}

static bool write_store(struct worker *worker, int index, struct error *err)
{
    const struct channel *store = &worker->stores[index];
    struct worker_buffer *buffer = &worker->buffers[worker->stage->program.load_count + index];
    struct sink *sink = store->port->storage->sink;
    size_t size = dtype_size(store->port->dtype);
    struct runs runs;
    begin_store(worker, index, &runs);
    if (worker->encoded)
        return sink->write(sink, runs.first, worker->encoded, worker->encoded_size, err);
    if (buffer->aligns)
        return write_aligned(buffer, store->port, &runs, err);
    do {
        if (!sink->write(sink, runs.first, buffer->bytes + (size_t)runs.place * size,
                         (size_t)runs.length * size, err))
            return false;
    } while (runs_next(&runs, &store->window, &store->port->access, &worker->task.box));
    return true;
}

bool worker_write(struct worker *worker, struct error *err)
{
    for (int i = 0; i < worker->stage->program.store_count; i++)
        if (!worker->stores[i].direct && !write_store(worker, i, err))
            return false;
    return true;
}
