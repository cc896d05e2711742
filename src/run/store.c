/* Encoding stores, and writing them in the pieces that files take fastest. */
#include "run/store.h"

#include "base/budget.h"
#include "base/sizes.h"

/* Linux caches a write in the largest pieces that its offset is aligned to, and large pieces cost
 * far less. So a long write stops at a multiple of this, and its rest goes with the next one. */
enum { WRITE_ALIGNMENT = 256 << 10, LONG_WRITE_SIZE = 32 << 10 };

/* If memory is plentiful, a lone store has room to go on for a while when its file is busy. */
size_t store_headroom(const struct box_state *state, const struct channel *store,
                      const struct budget *budget)
{
    enum { LONE_WRITES = 3, PLENTY = 128 << 20 };
    const struct window *window = &store->window;
    bool aligns = !store->memory && !port_is_local(store->port) &&
                  !store->port->storage->sink->ordered && window->size == window->run &&
                  (size_t)window->size * dtype_size(store->port->dtype) >= LONG_WRITE_SIZE;
    bool goes_on = state->section->program.store_count == 1 && !state->lane->buffer &&
                   budget_left(budget) >= PLENTY;
    return !aligns ? 0 : goes_on ? LONE_WRITES * WRITE_ALIGNMENT : WRITE_ALIGNMENT;
}

static struct box_buffer *buffer_of(const struct box_state *state, int store)
{
    return &state->buffers[state->section->program.load_count + store];
}

static void begin_store(const struct box_state *state, int index, struct runs *runs)
{
    const struct channel *store = &state->stores[index];
    runs_begin(runs, &buffer_of(state, index)->window, &store->port->access, &state->task.box,
               box_state_position(state, store->port));
}

void store_enqueue(struct box_state *state)
{
    if (!state->queue)
        return;
    const struct port *port = state->stores->port;
    const struct sink *sink = port->storage->sink;
    struct runs run;
    begin_store(state, 0, &run);
    char *end = state->queue + state->queued_size;
    size_t size = (size_t)run.length * dtype_size(port->dtype);
    if (sink->encode)
        size = sink->encode(sink, run.first, run.length, state->task.stores->data, end);
    else
        memcpy(end, state->task.stores->data, size);
    state->queued_first = run.first - state->queued_count;
    state->queued_count += run.length;
    state->queued_size += size;
}

static bool write_queue(struct box_state *state, struct error *err)
{
    struct sink *sink = state->stores->port->storage->sink;
    bool is_empty = state->queued_count == 0;
    size_t size = state->queued_size;
    state->queued_count = 0;
    state->queued_size = 0;
    return is_empty || sink->write(sink, state->queued_first, state->queue, size, err);
}

static bool write_held(struct box_buffer *buffer, const struct port *port, struct error *err)
{
    struct sink *sink = port->storage->sink;
    size_t held = (size_t)buffer->held_count * dtype_size(port->dtype);
    buffer->held_count = 0;
    return held == 0 || sink->write(sink, buffer->held_first, buffer->bytes - held, held, err);
}

static bool may_go_on(const struct box_buffer *buffer, int64_t stored)
{
    return buffer->start && buffer->bytes + stored <= buffer->start + buffer->headroom;
}

/* Leaves `bytes` just after the last `held` bytes of a task that has stored `stored`. While nothing
 * is written the next task simply goes on from there, if the lane allows. */
static void hold_back(struct box_buffer *buffer, int64_t stored, int64_t held)
{
    char *end = buffer->bytes + stored;
    if (held >= stored && may_go_on(buffer, stored)) {
        buffer->bytes = end;
        return;
    }
    if (buffer->start)
        buffer->bytes = buffer->start + size_divide_up(held, BUDGET_ALIGNMENT) * BUDGET_ALIGNMENT;
    memmove(buffer->bytes - held, end - held, (size_t)held);
}

static bool write_aligned(struct box_buffer *buffer, const struct port *port,
                          const struct runs *run, struct error *err)
{
    if (run->first != buffer->held_first + buffer->held_count && !write_held(buffer, port, err))
        return false;
    struct sink *sink = port->storage->sink;
    int64_t size = (int64_t)dtype_size(port->dtype), end = run->first + run->length;
    int64_t first = run->first - buffer->held_count;
    int64_t rest = size_min((sink->header_size + end * size) % WRITE_ALIGNMENT / size, end - first);
    /* A file takes one write at a time, and computing is better than waiting. */
    if (sink->writers > 0 && may_go_on(buffer, run->length * size))
        rest = end - first;
    if (end - rest > first) {
        sink->writers++;
        bool is_written = sink->write(sink, first, buffer->bytes - buffer->held_count * size,
                                      (size_t)((end - rest - first) * size), err);
        sink->writers--;
        if (!is_written)
            return false;
    }
    hold_back(buffer, run->length * size, rest * size);
    buffer->held_first = end - rest;
    buffer->held_count = rest;
    return true;
}

bool store_flush(struct box_state *state, struct error *err)
{
    const struct program *program = &state->section->program;
    for (int i = 0; i < program->store_count; i++)
        if (!write_held(buffer_of(state, i), state->stores[i].port, err))
            return false;
    return true;
}

static bool write_store(struct box_state *state, int index, struct error *err)
{
    const struct channel *store = &state->stores[index];
    struct box_buffer *buffer = buffer_of(state, index);
    struct sink *sink = store->port->storage->sink;
    size_t size = dtype_size(store->port->dtype);
    struct runs runs;
    begin_store(state, index, &runs);
    if (buffer->headroom > 0 && buffer->window.size == buffer->window.run)
        return write_aligned(buffer, store->port, &runs, err);
    do {
        const char *run = buffer->bytes + (size_t)runs.place * size;
        if (sink->memory)
            memcpy((char *)sink->memory + (size_t)runs.first * size, run,
                   (size_t)runs.length * size);
        else if (!sink->write(sink, runs.first, run, (size_t)runs.length * size, err))
            return false;
    } while (runs_next(&runs, &buffer->window, &store->port->access, &state->task.box));
    return true;
}

bool store_write(struct box_state *state, enum task_kind kind, struct error *err)
{
    if (state->queue)
        return kind == TASK_ACCUMULATE || write_queue(state, err);
    for (int i = 0; i < state->section->program.store_count; i++) {
        const struct channel *store = &state->stores[i];
        if (task_stores(kind, store->is_wide) && !store->direct && !port_is_local(store->port) &&
            !write_store(state, i, err))
            return false;
    }
    return true;
}
