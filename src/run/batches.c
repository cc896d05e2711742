/* An array is used where it lies if it can be, and otherwise through a buffer. */
#include "run/batches.h"

#include "base/sizes.h"
#include "plan/cuts.h"
#include "run/channel.h"

/* A source whose batches would need larger buffers than this, or than this fraction of the memory
 * that is left, is mapped. */
enum { BUFFER_SIZE_MAX = 8 << 20, BUFFER_SHARE = 4 };

static size_t largest_size(const struct batches *batches, enum batch_array array)
{
    return (size_t)batches->load.largest.counts[array] *
           batch_element_size(batches->section->core, array);
}

static bool carries(const struct batches *batches)
{
    return core_descriptor_of(batches->section->core->kind)->carried_size != NULL;
}

static const char *find_array(const struct batches *batches, enum batch_array array,
                              const struct budget *budget)
{
    const struct port *port = &batches->section->loads[array];
    const struct storage *storage = port->storage;
    if (storage->on_device || array == BATCH_RESULT)
        return storage->on_device ? storage->address : storage->sink->memory;
    size_t size = largest_size(batches, array);
    return channel_reach(storage,
                         (double)batches->section->counts[array] * (double)dtype_size(port->dtype),
                         size > BUFFER_SIZE_MAX || size > budget_left(budget) / BUFFER_SHARE);
}

/* An array that every batch needs whole is read once, if it cannot be mapped. */
static bool reach_array(struct batches *batches, struct arena *arena, enum batch_array array,
                        struct error *err)
{
    const struct port *port = &batches->section->loads[array];
    bool whole = batches_have_whole(batches, array), is_result = array == BATCH_RESULT;
    bool on_device = batches->load.on_device[array] = port->storage->on_device;
    batches->writes_whole = whole && is_result && !on_device;
    if (port_is_local(port) || (batches->writes_whole && !carries(batches)))
        return true;
    const char *start = find_array(batches, array, arena->budget);
    if (start) {
        batches->direct[array] =
            (char *)start + (size_t)port->access.offset * dtype_size(port->dtype);
        batches->writes_whole = false;
        return true;
    }
    batches->has_pipes |= !is_result && port->storage->source->sequential;
    return !whole ||
           ((batches->direct[array] = arena_block(arena, largest_size(batches, array), err)) &&
            (is_result ||
             source_read(port->storage->source, port->access.offset,
                         batches->section->counts[array], batches->direct[array], err)));
}

bool batches_open(struct batches *batches, struct arena *arena, const struct section *section,
                  const struct executor *executor, struct error *err)
{
    const struct core_descriptor *descriptor = core_descriptor_of(section->core->kind);
    *batches =
        (struct batches){section,
                         {section->core, section->cuts.largest, .units = section->unit_count},
                         {.batches = &batches->load},
                         .has_device = executor_has_device(executor)};
    if ((carries(batches) || descriptor->cutting != CUT_NOWHERE) &&
        !(batches->track = handover_open(arena, section->cuts.count, err)))
        return false;
    if (carries(batches) && !batches->has_device &&
        !(batches->carried = arena_alloc(arena, descriptor->carried_size(&batches->load), 1, err)))
        return false;
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++)
        if (section->loads[array].storage && !reach_array(batches, arena, array, err))
            return false;
    return true;
}

/* On a device a lane has what is carried, and each would need its own copy of whole values. Where
 * each worker has a whole result, that must be small beside its share of the work. */
int64_t batches_workers(const struct batches *batches)
{
    const struct section *section = batches->section;
    bool has_whole = batches_have_whole(batches, BATCH_RESULT);
    if (batches->has_device &&
        (has_whole || carries(batches) ||
         (batches_have_whole(batches, BATCH_VALUES) && !batches->load.on_device[BATCH_VALUES])))
        return 1;
    return has_whole && !carries(batches)
               ? size_max(section->unit_count / section->counts[BATCH_RESULT], 1)
               : INT64_MAX;
}

bool batch_state_open(struct batch_state *state, struct arena *arena, const struct batches *batches,
                      struct executor *executor, struct error *err)
{
    *state = (struct batch_state){batches, .task.batch = &state->batch};
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++)
        if (!batches->direct[array] && !port_is_local(&batches->section->loads[array]) &&
            !(state->buffers[array] = arena_block(arena, largest_size(batches, array), err)))
            return false;
    if (batches_have_whole(batches, BATCH_RESULT) && state->buffers[BATCH_RESULT])
        memset(state->buffers[BATCH_RESULT], 0, largest_size(batches, BATCH_RESULT));
    return channel_open_lane(arena, executor, &batches->workload, &state->lane, err);
}

void batch_state_locate(struct batch_state *state, int64_t index)
{
    const struct batches *batches = state->batches;
    const struct section *section = batches->section;
    struct batch_place place = section->cuts.places[index];
    struct batch *batch = &state->batch;
    bool has_lists = core_descriptor_of(section->core->kind)->has_lists;
    *batch = (struct batch){cut_extent(section, place.first, place.end),
                            .offsets =
                                has_lists ? section->offsets + place.first.unit : section->offsets,
                            .carried = batches->carried};
    for (enum batch_array array = 0; array < BATCH_ARRAYS; array++) {
        int64_t start = state->starts[array] = cut_start(section, array, place.first);
        char *direct = batches->direct[array];
        batch->arrays[array] =
            direct ? direct + (size_t)start * batch_element_size(section->core, array)
                   : state->buffers[array];
    }
    batch->first_value = state->starts[BATCH_VALUES];
    if (place.is_piece) {
        state->leg = handover_leg(batches->track, index,
                                  carries(batches) ? index == 0 : place.first.within == 0);
        batch->handover = &state->leg.handover;
    }
    if (place.is_piece && has_lists) {
        state->piece[1] = batch->extent.longest;
        batch->offsets = state->piece;
    }
    if (batches->has_device)
        batch->extent.longest = cut_longest_list(section, place.first, place.end);
}

bool batch_state_read(struct batch_state *state, bool pipes, struct error *err)
{
    for (enum batch_array array = 0; array < BATCH_RESULT; array++) {
        const struct port *port = &state->batches->section->loads[array];
        int64_t count = state->batch.extent.counts[array];
        if (count > 0 && !state->batches->direct[array] && !port_is_local(port) &&
            port->storage->source->sequential == pipes &&
            !source_read(port->storage->source, port->access.offset + state->starts[array], count,
                         state->buffers[array], err))
            return false;
    }
    return true;
}

static bool write_result(const struct batch_state *state, struct error *err)
{
    const struct port *store = state->batches->section->stores;
    const char *elements = state->batch.arrays[BATCH_RESULT];
    struct sink *sink = store->storage->sink;
    int64_t first = store->access.offset + state->starts[BATCH_RESULT];
    size_t size = (size_t)state->batch.extent.counts[BATCH_RESULT] * dtype_size(store->dtype);
    if (!sink->memory)
        return sink->write(sink, first, elements, size, err);
    memcpy((char *)sink->memory + (size_t)first * dtype_size(store->dtype), elements, size);
    return true;
}

bool batch_state_write(const struct batch_state *state, struct error *err)
{
    const struct batches *batches = state->batches;
    return batches->direct[BATCH_RESULT] || batches_have_whole(batches, BATCH_RESULT) ||
           write_result(state, err);
}

void batch_state_add(struct batch_state *state, const struct batch_state *other)
{
    int64_t *total = (int64_t *)state->buffers[BATCH_RESULT];
    const int64_t *more = (const int64_t *)other->buffers[BATCH_RESULT];
    for (int64_t i = 0; total && i < state->batches->section->counts[BATCH_RESULT]; i++)
        total[i] += more[i];
}

bool batch_state_write_whole(const struct batch_state *state, struct error *err)
{
    return !state->batches->writes_whole || write_result(state, err);
}
