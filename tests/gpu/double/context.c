/* Initialising, devices, primary contexts, and the search for leaks. */
#include "context.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "journal.h"
#include "settings.h"

/* The oldest architecture that tensq is built for, and few multiprocessors, for small grids. */
enum { DRIVER_VERSION = 13000, MAJOR = 7, MINOR = 5, MULTIPROCESSORS = 2 };

struct CUctx_st {
    unsigned retained;
};

driver_result sticky_fault;

static const char *const kind_names[RESOURCE_KINDS] = {"device allocations", "pinned allocations",
                                                       "streams", "modules"};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct resource *resources[RESOURCE_KINDS];
static bool initialised;
static struct CUctx_st contexts[MAX_DEVICES];
static _Thread_local driver_context current;

void context_lock(void)
{
    pthread_mutex_lock(&lock);
}

void context_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

static driver_result check_needs(const char *name, enum needs needs)
{
    if (needs >= NEEDS_INITIALISING && !initialised)
        return journal_complain(FAILURE_NOT_INITIALIZED, "%s: cuInit has not succeeded", name);
    if (needs == NEEDS_CONTEXT && !current)
        return journal_complain(FAILURE_INVALID_CONTEXT, "%s: this thread has no context", name);
    if (needs == NEEDS_CONTEXT && !current->retained)
        return journal_complain(FAILURE_CONTEXT_IS_DESTROYED, "%s: the context is released", name);
    return DRIVER_SUCCESS;
}

struct call context_begin_call(const char *name, enum needs needs, driver_result injected)
{
    context_lock();
    struct call call = {check_needs(name, needs), journal_count(name) ? injected : DRIVER_SUCCESS};
    if (needs == NEEDS_CONTEXT && sticky_fault)
        call.failure = sticky_fault;
    return call;
}

void context_end_call(const struct call *call)
{
    (void)call;
    context_unlock();
}

void *context_add(enum resource_kind kind, size_t size)
{
    struct resource *resource = journal_allocate(size);
    *resource = (struct resource){resources[kind], current};
    return resources[kind] = resource;
}

void context_remove(enum resource_kind kind, struct resource *resource)
{
    struct resource **link = &resources[kind];
    while (*link != resource)
        link = &(*link)->next;
    *link = resource->next;
    free(resource);
}

void *context_first(enum resource_kind kind)
{
    return resources[kind];
}

void *context_next(const void *record)
{
    return ((const struct resource *)record)->next;
}

bool context_owns(enum resource_kind kind, const void *handle)
{
    for (const struct resource *resource = resources[kind]; resource; resource = resource->next)
        if (resource == handle)
            return resource->owner == current;
    return false;
}

static bool is_device(int device)
{
    return device >= 0 && device < settings.devices;
}

driver_result cuInit(unsigned flags)
{
    BEGIN_CALL(NEEDS_NOTHING, FAILURE_UNKNOWN);
    if (flags != 0)
        return REFUSE(INVALID_VALUE, "the flags must be 0");
    initialised = settings.devices > 0;
    return initialised ? DRIVER_SUCCESS : FAILURE_NO_DEVICE;
}

driver_result cuDriverGetVersion(int *version)
{
    BEGIN_CALL(NEEDS_NOTHING, FAILURE_UNKNOWN);
    *version = DRIVER_VERSION;
    return DRIVER_SUCCESS;
}

#define FAILURE_TEXT(name, number, words) \
    case number:                          \
        *text = words;                    \
        return DRIVER_SUCCESS;

driver_result cuGetErrorString(driver_result result, const char **text)
{
    *text = NULL;
    BEGIN_CALL(NEEDS_NOTHING, FAILURE_INVALID_VALUE);
    switch (result) {
        FAILURE_TEXT(SUCCESS, DRIVER_SUCCESS, "no error")
        EACH_FAILURE(FAILURE_TEXT)
    default:
        return FAILURE_INVALID_VALUE;
    }
}

driver_result cuDeviceGetCount(int *count)
{
    BEGIN_CALL(NEEDS_INITIALISING, FAILURE_UNKNOWN);
    *count = settings.devices;
    return DRIVER_SUCCESS;
}

driver_result cuDeviceGet(int *device, int ordinal)
{
    BEGIN_CALL(NEEDS_INITIALISING, FAILURE_UNKNOWN);
    if (!is_device(ordinal))
        return FAILURE_INVALID_DEVICE;
    *device = ordinal;
    return DRIVER_SUCCESS;
}

driver_result cuDeviceGetName(char *name, int size, int device)
{
    BEGIN_CALL(NEEDS_INITIALISING, FAILURE_UNKNOWN);
    if (!is_device(device))
        return REFUSE(INVALID_DEVICE, "there is no device %d", device);
    if (size <= 0)
        return REFUSE(INVALID_VALUE, "there is no room for the name");
    snprintf(name, (size_t)size, "Driver double %d (not a GPU)", device);
    return DRIVER_SUCCESS;
}

driver_result cuDeviceGetAttribute(int *value, unsigned attribute, int device)
{
    BEGIN_CALL(NEEDS_INITIALISING, FAILURE_UNKNOWN);
    if (!is_device(device))
        return REFUSE(INVALID_DEVICE, "there is no device %d", device);
    if (attribute == DRIVER_ATTRIBUTE_MULTIPROCESSORS)
        *value = MULTIPROCESSORS;
    else if (attribute == DRIVER_ATTRIBUTE_MAJOR)
        *value = MAJOR;
    else if (attribute == DRIVER_ATTRIBUTE_MINOR)
        *value = MINOR;
    else
        return REFUSE(INVALID_VALUE, "the double lacks attribute %u", attribute);
    return DRIVER_SUCCESS;
}

driver_result cuDeviceTotalMem_v2(size_t *bytes, int device)
{
    BEGIN_CALL(NEEDS_INITIALISING, FAILURE_UNKNOWN);
    if (!is_device(device))
        return REFUSE(INVALID_DEVICE, "there is no device %d", device);
    *bytes = settings.memory;
    return DRIVER_SUCCESS;
}

driver_result cuDevicePrimaryCtxRetain(driver_context *context, int device)
{
    BEGIN_CALL(NEEDS_INITIALISING, FAILURE_OUT_OF_MEMORY);
    if (!is_device(device))
        return REFUSE(INVALID_DEVICE, "there is no device %d", device);
    contexts[device].retained++;
    totals.device = device;
    *context = &contexts[device];
    return DRIVER_SUCCESS;
}

driver_result cuDevicePrimaryCtxRelease_v2(int device)
{
    BEGIN_RELEASE(NEEDS_INITIALISING, FAILURE_UNKNOWN);
    if (!is_device(device))
        return REFUSE(INVALID_DEVICE, "there is no device %d", device);
    if (!contexts[device].retained)
        return REFUSE(INVALID_CONTEXT, "the context is not retained");
    contexts[device].retained--;
    return call.failure;
}

driver_result cuCtxSetCurrent(driver_context context)
{
    BEGIN_CALL(NEEDS_INITIALISING, FAILURE_UNKNOWN);
    bool known = !context;
    for (int device = 0; device < settings.devices; device++)
        known |= context == &contexts[device];
    if (!known)
        return REFUSE(INVALID_CONTEXT, "%p is not a context", (void *)context);
    current = context;
    return DRIVER_SUCCESS;
}

static bool report_leak(const char *what, unsigned count)
{
    if (count > 0)
        journal_complain(DRIVER_SUCCESS, "leaked %s: %u", what, count);
    return count > 0;
}

/* A real driver reclaims what a released context still owned. Here that counts as leaked too. */
__attribute__((destructor)) static void finish(void)
{
    journal_write();
    unsigned retained = 0;
    for (int device = 0; device < settings.devices; device++)
        retained += contexts[device].retained;
    bool leaked = report_leak("contexts", retained);
    for (enum resource_kind kind = 0; kind < RESOURCE_KINDS; kind++) {
        unsigned count = 0;
        for (const struct resource *resource = resources[kind]; resource; resource = resource->next)
            count++;
        leaked |= report_leak(kind_names[kind], count);
    }
    if (leaked)
        journal_give_up("the process ends with leaks");
}
