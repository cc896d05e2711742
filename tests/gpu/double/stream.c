/* Queueing copies and launches, and doing them when the host waits. */
#include "stream.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "allocation.h"
#include "journal.h"

/* A launch if the grid has a kernel, or else a copy. */
struct work {
    struct work *next;
    struct grid grid;
    void *to;
    const void *from;
    size_t size;
};

struct CUstream_st {
    struct resource resource;
    struct work *first, *last;
    pthread_mutex_t working; /* held by the host thread that does the work */
};

static void add(driver_stream stream, struct work pattern)
{
    struct work *work = journal_allocate(sizeof *work);
    *work = pattern;
    *(stream->first ? &stream->last->next : &stream->first) = work;
    stream->last = work;
}

static void drop_first(driver_stream stream)
{
    struct work *work = stream->first;
    stream->first = work->next;
    free(work->grid.parameter);
    free(work);
}

void stream_add_launch(driver_stream stream, const struct grid *grid)
{
    size_t size = grid->kernel->parameter_size;
    struct work work = {.grid = *grid};
    work.grid.parameter = memcpy(journal_allocate(size), grid->parameter, size);
    add(stream, work);
}

static bool uses(const struct work *work, const struct fence *fence)
{
    if (!work->grid.kernel)
        return fence_holds(fence, work->to, 1) || fence_holds(fence, work->from, 1);
    void *const *words = work->grid.parameter;
    for (size_t i = 0; i < work->grid.kernel->parameter_size / sizeof *words; i++)
        if (fence_holds(fence, words[i], 1))
            return true;
    return false;
}

bool stream_work_uses(const struct fence *fence)
{
    for (driver_stream stream = context_first(RESOURCE_STREAM); stream;
         stream = context_next(stream))
        for (const struct work *work = stream->first; work; work = work->next)
            if (uses(work, fence))
                return true;
    return false;
}

bool stream_work_has_launches(void)
{
    for (driver_stream stream = context_first(RESOURCE_STREAM); stream;
         stream = context_next(stream))
        for (const struct work *work = stream->first; work; work = work->next)
            if (work->grid.kernel)
                return true;
    return false;
}

/* The lock is let go meanwhile, so that other streams can work. */
static driver_result perform(const struct work *work)
{
    driver_result fault = DRIVER_SUCCESS;
    context_unlock();
    if (work->grid.kernel)
        fault = grid_run(&work->grid);
    else
        memcpy(work->to, work->from, work->size);
    context_lock();
    if (fault || !work->grid.kernel)
        return fault;
    journal_count_launch(work->grid.kernel);
    return allocation_check_margins(work->grid.kernel->name);
}

static void drain(driver_stream stream)
{
    context_unlock();
    pthread_mutex_lock(&stream->working);
    context_lock();
    allocation_open_device();
    while (stream->first && !sticky_fault) {
        driver_result fault = perform(stream->first);
        if (fault)
            sticky_fault = fault;
        drop_first(stream);
    }
    allocation_close_device();
    pthread_mutex_unlock(&stream->working);
}

driver_result cuStreamCreate(driver_stream *stream, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT, FAILURE_OUT_OF_MEMORY);
    if (flags & ~(unsigned)DRIVER_STREAM_NON_BLOCKING)
        return REFUSE(INVALID_VALUE, "unknown flags");
    *stream = context_add(RESOURCE_STREAM, sizeof **stream);
    pthread_mutex_init(&(*stream)->working, NULL);
    return DRIVER_SUCCESS;
}

driver_result cuStreamDestroy_v2(driver_stream stream)
{
    BEGIN_RELEASE(NEEDS_CONTEXT, FAILURE_UNKNOWN);
    if (!context_owns(RESOURCE_STREAM, stream))
        return REFUSE(INVALID_HANDLE, "%p is not a stream", (void *)stream);
    /* A GPU would finish the work, but nobody could learn when, or whether it faulted. */
    if (stream->first && !sticky_fault)
        call.failure = sticky_fault = REFUSE(LAUNCH_FAILED, "the stream has queued work");
    while (stream->first)
        drop_first(stream);
    pthread_mutex_destroy(&stream->working);
    context_remove(RESOURCE_STREAM, &stream->resource);
    return call.failure;
}

driver_result cuStreamSynchronize(driver_stream stream)
{
    BEGIN_RELEASE(NEEDS_CONTEXT, FAILURE_LAUNCH_FAILED);
    if (!context_owns(RESOURCE_STREAM, stream))
        return REFUSE(INVALID_HANDLE, "%p is not a stream", (void *)stream);
    /* A wait fails only because the device has faulted, so an injected failure sticks too. */
    if (call.failure)
        sticky_fault = call.failure;
    else if (stream->first)
        drain(stream);
    return sticky_fault;
}

static driver_result add_copy(const char *call, driver_stream stream, struct work copy,
                              enum resource_kind to_kind, enum resource_kind from_kind)
{
    if (!context_owns(RESOURCE_STREAM, stream))
        return journal_complain(FAILURE_INVALID_HANDLE, "%s: %p is not a stream", call,
                                (void *)stream);
    if (copy.size == 0)
        return DRIVER_SUCCESS;
    bool target_fits = allocation_holds(to_kind, copy.to, copy.size);
    if (!target_fits || !allocation_holds(from_kind, copy.from, copy.size)) {
        bool pinned = (target_fits ? from_kind : to_kind) == RESOURCE_PINNED_MEMORY;
        return journal_complain(
            FAILURE_INVALID_VALUE, "%s: the %s of %zu bytes is not inside one %s allocation", call,
            target_fits ? "source" : "target", copy.size, pinned ? "pinned" : "device");
    }
    totals.uploaded += from_kind == RESOURCE_PINNED_MEMORY ? copy.size : 0;
    totals.downloaded += to_kind == RESOURCE_PINNED_MEMORY ? copy.size : 0;
    add(stream, copy);
    return DRIVER_SUCCESS;
}

driver_result cuMemcpyHtoDAsync_v2(device_address to, const void *from, size_t size,
                                   driver_stream stream)
{
    BEGIN_CALL(NEEDS_CONTEXT, FAILURE_UNKNOWN);
    struct work copy = {.to = allocation_pointer(to), .from = from, .size = size};
    return add_copy(__func__, stream, copy, RESOURCE_DEVICE_MEMORY, RESOURCE_PINNED_MEMORY);
}

driver_result cuMemcpyDtoHAsync_v2(void *to, device_address from, size_t size, driver_stream stream)
{
    BEGIN_CALL(NEEDS_CONTEXT, FAILURE_UNKNOWN);
    struct work copy = {.to = to, .from = allocation_pointer(from), .size = size};
    return add_copy(__func__, stream, copy, RESOURCE_PINNED_MEMORY, RESOURCE_DEVICE_MEMORY);
}

driver_result cuMemcpyDtoDAsync_v2(device_address to, device_address from, size_t size,
                                   driver_stream stream)
{
    BEGIN_CALL(NEEDS_CONTEXT, FAILURE_UNKNOWN);
    if ((to > from ? to - from : from - to) < size)
        return REFUSE(INVALID_VALUE, "the source and the target overlap");
    struct work copy = {
        .to = allocation_pointer(to), .from = allocation_pointer(from), .size = size};
    return add_copy(__func__, stream, copy, RESOURCE_DEVICE_MEMORY, RESOURCE_DEVICE_MEMORY);
}
