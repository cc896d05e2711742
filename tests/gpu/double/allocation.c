/* Allocating and freeing, and keeping the host out of device memory. */
#include "allocation.h"

#include "fence.h"
#include "journal.h"
#include "settings.h"
#include "stream.h"

/* Pinned memory cannot be swapped out, so a host has only so much to give. */
#define MAX_PINNED_BYTES ((size_t)16 << 30)

struct allocation {
    struct resource resource;
    struct fence fence;
};

static size_t bytes_in_use[RESOURCE_KINDS];
static unsigned openings;

static struct allocation *find(enum resource_kind kind, const void *start, size_t size)
{
    for (struct allocation *each = context_first(kind); each; each = context_next(each))
        if (fence_holds(&each->fence, start, size))
            return context_owns(kind, each) ? each : NULL;
    return NULL;
}

bool allocation_holds(enum resource_kind kind, const void *start, size_t size)
{
    return find(kind, start, size) != NULL;
}

static void set_device_accessible(bool accessible)
{
    for (struct allocation *each = context_first(RESOURCE_DEVICE_MEMORY); each;
         each = context_next(each))
        fence_set_accessible(&each->fence, accessible);
}

void allocation_open_device(void)
{
    if (openings++ == 0)
        set_device_accessible(true);
}

void allocation_close_device(void)
{
    if (--openings == 0)
        set_device_accessible(false);
}

driver_result allocation_check_margins(const char *kernel)
{
    for (struct allocation *each = context_first(RESOURCE_DEVICE_MEMORY); each;
         each = context_next(each))
        if (!fence_is_intact(&each->fence))
            return journal_complain(FAILURE_ILLEGAL_ADDRESS,
                                    "%s: a write outside an allocation of %zu bytes", kernel,
                                    each->fence.size);
    return DRIVER_SUCCESS;
}

static const struct fence *allocate(enum resource_kind kind, size_t size)
{
    struct allocation *allocation = context_add(kind, sizeof *allocation);
    allocation->fence = fence_create(size, ALLOCATION_ALIGNMENT);
    bytes_in_use[kind] += size;
    return &allocation->fence;
}

static driver_result release(const char *call, enum resource_kind kind, const void *start)
{
    struct allocation *allocation = find(kind, start, 1);
    if (!allocation || allocation->fence.start != start)
        return journal_complain(FAILURE_INVALID_VALUE, "%s: %p is not allocated", call, start);
    if (!sticky_fault && stream_work_uses(&allocation->fence))
        sticky_fault =
            journal_complain(FAILURE_ILLEGAL_ADDRESS, "%s: queued work uses %p", call, start);
    if (kind == RESOURCE_PINNED_MEMORY && !fence_is_intact(&allocation->fence))
        sticky_fault = journal_complain(FAILURE_ILLEGAL_ADDRESS,
                                        "%s: a write outside a pinned allocation of %zu bytes",
                                        call, allocation->fence.size);
    bytes_in_use[kind] -= allocation->fence.size;
    fence_destroy(&allocation->fence);
    context_remove(kind, &allocation->resource);
    return sticky_fault;
}

driver_result cuMemGetInfo_v2(size_t *left, size_t *total)
{
    BEGIN_CALL(NEEDS_CONTEXT, FAILURE_UNKNOWN);
    *left = settings.memory - bytes_in_use[RESOURCE_DEVICE_MEMORY];
    *total = settings.memory;
    return DRIVER_SUCCESS;
}

driver_result cuMemAlloc_v2(device_address *address, size_t size)
{
    BEGIN_CALL(NEEDS_CONTEXT, FAILURE_OUT_OF_MEMORY);
    if (size == 0)
        return REFUSE(INVALID_VALUE, "the size is 0");
    if (size > settings.memory - bytes_in_use[RESOURCE_DEVICE_MEMORY])
        return FAILURE_OUT_OF_MEMORY;
    const struct fence *fence = allocate(RESOURCE_DEVICE_MEMORY, size);
    fence_set_accessible(fence, openings > 0);
    if (totals.peak_memory < bytes_in_use[RESOURCE_DEVICE_MEMORY])
        totals.peak_memory = bytes_in_use[RESOURCE_DEVICE_MEMORY];
    *address = (uintptr_t)fence->start;
    return DRIVER_SUCCESS;
}

driver_result cuMemFree_v2(device_address address)
{
    BEGIN_RELEASE(NEEDS_CONTEXT, FAILURE_UNKNOWN);
    driver_result result = release(__func__, RESOURCE_DEVICE_MEMORY, allocation_pointer(address));
    return result ? result : call.failure;
}

driver_result cuMemHostAlloc(void **start, size_t size, unsigned flags)
{
    BEGIN_CALL(NEEDS_CONTEXT, FAILURE_OUT_OF_MEMORY);
    if (size == 0 || flags != 0)
        return REFUSE(INVALID_VALUE, "the size is 0, or the flags are not");
    if (size > MAX_PINNED_BYTES - bytes_in_use[RESOURCE_PINNED_MEMORY])
        return FAILURE_OUT_OF_MEMORY;
    *start = allocate(RESOURCE_PINNED_MEMORY, size)->start;
    return DRIVER_SUCCESS;
}

driver_result cuMemFreeHost(void *start)
{
    BEGIN_RELEASE(NEEDS_CONTEXT, FAILURE_UNKNOWN);
    driver_result result = release(__func__, RESOURCE_PINNED_MEMORY, start);
    return result ? result : call.failure;
}
