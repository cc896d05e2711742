/* Encoding stores, and writing them in the pieces that files take fastest. */
#include "run/store.h"

#include "base/budget.h"
#include "base/sizes.h"

/* Linux caches a write in the largest pieces that its offset is aligned to, and large pieces cost
 * far less. So a long write stops at a multiple of this, and its rest goes with the next one. */
enum { WRITE_ALIGNMENT = 256 << 10, LONG_WRITE_SIZE = 32 << 10 };

size_t store_headroom(const struct channel *store)
{
    const struct window *window = &store->window;
    bool aligns = !store->memory && !store->port->storage->sink->ordered &&
                  window->size == window->run &&
                  (size_t)window->size * dtype_size(store->port->dtype) >= LONG_WRITE_SIZE;
    return aligns ? WRITE_ALIGNMENT : 0;
}

static void begin_store(const struct worker *worker, int index, struct runs *runs)
{
    const struct channel *store = &worker->stores[index];
    runs_begin(runs, &store->window, &store->port->access, &worker->task.box,
               worker_position(worker, store->port));
}

void store_encode(struct worker *worker)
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

/* Leaves `bytes` just after the last `held` bytes of a task that has stored `stored`. While nothing
 * is written the next task simply goes on from there, if the lane allows. */
static void hold_back(struct worker_buffer *buffer, int64_t stored, int64_t held)
{
    char *end = buffer->bytes + stored;
    if (buffer->start && held >= stored && end <= buffer->start + WRITE_ALIGNMENT) {
        buffer->bytes = end;
        return;
    }
    if (buffer->start)
        buffer->bytes = buffer->start + size_divide_up(held, BUDGET_ALIGNMENT) * BUDGET_ALIGNMENT;
    memmove(buffer->bytes - held, end - held, (size_t)held);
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
    hold_back(buffer, run->length * size, rest * size);
    buffer->held_first = end - rest;
    buffer->held_count = rest;
    return true;
}

bool store_flush(struct worker *worker, struct error *err)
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
    if (store_headroom(store) > 0)
        return write_aligned(buffer, store->port, &runs, err);
    do {
        const char *run = buffer->bytes + (size_t)runs.place * size;
        if (sink->memory)
            memcpy((char *)sink->memory + (size_t)runs.first * size, run,
                   (size_t)runs.length * size);
        else if (!sink->write(sink, runs.first, run, (size_t)runs.length * size, err))
            return false;
    } while (runs_next(&runs, &store->window, &store->port->access, &worker->task.box));
    return true;
}

bool store_write(struct worker *worker, struct error *err)
{
    for (int i = 0; i < worker->stage->program.store_count; i++)
        if (!worker->stores[i].direct && !write_store(worker, i, err))
            return false;
    return true;
}
