/* Setting the state up, moving it to a task, and reading that task's loads. */
#include "run/boxes.h"

#include "base/sizes.h"
#include "run/store.h"

static int count_borrowers(const struct box_state *state)
{
    int count = 0;
    for (int i = 0; i < state->section->program.load_count; i++)
        count += state->loads[i].borrows;
    return count;
}

static bool open_buffer(struct box_state *state, struct arena *arena, int index, struct error *err)
{
    const struct channel *channel = &state->loads[index];
    struct lane *lane = state->lane;
    size_t size = (size_t)channel->window.size * dtype_size(channel->port->dtype);
    size_t room = index >= state->section->program.load_count
                      ? store_headroom(state, channel, arena->budget)
                      : 0;
    state->buffers[index].headroom = room;
    char *bytes = lane->buffer ? lane->buffer(lane, index, room + size, err)
                               : arena_block(arena, room + size, err);
    if (!bytes)
        return false;
    state->buffers[index].start = lane->buffer ? NULL : bytes;
    state->buffers[index].bytes = lane->buffer ? bytes + room : bytes;
    state->buffers[index].loan.may_linger = count_borrowers(state) == 1;
    return !channel->borrows || arena_defer(arena, loan_end, &state->buffers[index].loan, err);
}

bool box_state_open(struct box_state *state, struct arena *arena, struct executor *executor,
                    const struct section *section, const struct channel *channels,
                    int64_t turn_count, struct error *err)
{
    int loads = section->program.load_count, count = loads + section->program.store_count;
    *state = (struct box_state){.section = section, .loads = channels, .stores = channels + loads};
    state->operands = arena_alloc(arena, (size_t)count, sizeof *state->operands, err);
    state->buffers = arena_alloc(arena, (size_t)count, sizeof *state->buffers, err);
    if (!state->operands || !state->buffers ||
        !channel_open_lane(arena, executor, &section->workload, &state->lane, err))
        return false;
    state->task = (struct task){.loads = state->operands, .stores = state->operands + loads};
    for (int i = 0; i < count; i++) {
        const struct channel *channel = &channels[i];
        bool buffered = channel->port->storage && !channel->direct;
        memcpy(state->operands[i].stride,
               buffered ? channel->window.stride : channel->port->access.stride,
               sizeof state->operands[i].stride);
        state->buffers[i].position = -1;
        state->buffers[i].window = channel->window;
        if (buffered && !channel->is_twin && !port_is_local(channel->port) &&
            !open_buffer(state, arena, i, err))
            return false;
    }
    const struct storage *stored = section->stores->storage;
    if (!storage_is_ordered(stored) || (!stored->sink->encode && turn_count == 0))
        return true;
    size_t size =
        stored->sink->encode ? stored->sink->encoded_size : dtype_size(section->stores->dtype);
    int64_t most = turn_count > 0 ? turn_count : state->stores->window.size;
    return (state->queue = arena_block(arena, (size_t)most * size, err)) != NULL;
}

int64_t box_state_position(const struct box_state *state, const struct port *port)
{
    int64_t position = port->access.offset;
    for (int axis = 0; axis < state->task.box.rank; axis++)
        position += state->origin[axis] * port->access.stride[axis];
    return position;
}

/* A box of a store program may have a part of an axis that the largest has whole. */
static void place_store(struct box_state *state, int index)
{
    const struct channel *store = &state->loads[index];
    struct box_buffer *buffer = &state->buffers[index];
    struct operand *operand = &state->operands[index];
    int64_t size = (int64_t)dtype_size(store->port->dtype);
    operand->data = store->direct
                        ? (char *)store->direct + box_state_position(state, store->port) * size
                        : buffer->bytes;
    if (store->direct || !state->section->link)
        return;
    window_init(&buffer->window, store->port, &state->task.box, false);
    memcpy(operand->stride, buffer->window.stride, sizeof operand->stride);
}

void box_state_move(struct box_state *state)
{
    const struct section *section = state->section;
    const struct box *domain = &section->domain;
    state->task.first_reduced = 0;
    for (int axis = 0; axis < domain->rank; axis++)
        if (domain->reduced >> axis & 1)
            state->task.first_reduced =
                state->task.first_reduced * domain->extent[axis] + state->origin[axis];
    for (int i = 0; i < section->program.store_count; i++)
        if (!port_is_local(&section->stores[i]))
            place_store(state, section->program.load_count + i);
}

void box_state_locate(struct box_state *state, int64_t kept_box, int64_t reduced_box)
{
    const struct box *domain = &state->section->domain,
                     *largest = &state->section->workload.largest;
    state->task.box = *largest;
    for (int axis = domain->rank; axis-- > 0;) {
        int64_t *number = domain->reduced >> axis & 1 ? &reduced_box : &kept_box;
        int64_t boxes = size_divide_up(domain->extent[axis], largest->extent[axis]);
        int64_t origin = state->origin[axis] = *number % boxes * largest->extent[axis];
        *number /= boxes;
        state->task.box.extent[axis] =
            size_min(largest->extent[axis], domain->extent[axis] - origin);
    }
    box_state_move(state);
}

static bool read_load(struct box_state *state, int index, struct error *err)
{
    const struct channel *channel = &state->loads[index];
    const struct port *port = channel->port;
    const struct box *box = &state->task.box;
    struct box_buffer *buffer = &state->buffers[index];
    struct operand *operand = &state->operands[index];
    if (channel->is_twin) {
        *operand = operand[-1];
        return true;
    }
    int64_t position = box_state_position(state, port), size = (int64_t)dtype_size(port->dtype);
    operand->unchanged = position == buffer->position && !port_is_local(port) &&
                         memcmp(box->extent, buffer->box.extent, sizeof box->extent) == 0;
    buffer->position = operand->origin = position;
    buffer->box = *box;
    if (channel->direct)
        operand->data = (char *)channel->direct + position * size;
    if (channel->direct || !port->storage || port_is_local(port) || operand->unchanged)
        return true;
    struct source *source = port->storage->source;
    struct runs runs;
    runs_begin(&runs, &channel->window, &port->access, box, position);
    operand->data = buffer->bytes + runs.origin * size;
    do {
        char *place = buffer->bytes + runs.place * size;
        const void *found = channel->memory ? channel->memory + runs.first * size : NULL;
        if (channel->borrows &&
            !source->lend(source, runs.first, runs.length, &buffer->loan, &found, err))
            return false;
        if (found && channel->borrows && channel->window.size == channel->window.run)
            operand->data = (char *)found + runs.origin * size;
        else if (found)
            memcpy(place, found, (size_t)(runs.length * size));
        else if (!source->read(source, runs.first, runs.length, place, err))
            return false;
    } while (runs_next(&runs, &channel->window, &port->access, box));
    return true;
}

bool box_state_read(struct box_state *state, bool pipes, struct error *err)
{
    for (int i = 0; i < state->section->program.load_count; i++)
        if (channel_is_pipe(&state->loads[i]) == pipes && !read_load(state, i, err))
            return false;
    return true;
}
