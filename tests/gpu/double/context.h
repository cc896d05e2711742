/* What every driver call shares: the lock, the current context, the things that a context owns,
 * and the fault that sticks. */
#ifndef TENSQ_DOUBLE_CONTEXT_H
#define TENSQ_DOUBLE_CONTEXT_H

#include "calls.h"

enum resource_kind {
    RESOURCE_DEVICE_MEMORY,
    RESOURCE_PINNED_MEMORY,
    RESOURCE_STREAM,
    RESOURCE_MODULE,
    RESOURCE_KINDS
};

/* The first member of whatever must be given back. */
struct resource {
    struct resource *next;
    driver_context owner;
};

/* The records of one kind, of all contexts. */
void *context_first(enum resource_kind kind);
void *context_next(const void *record);

/* A zeroed record of `size` bytes, owned by the current context. */
void *context_add(enum resource_kind kind, size_t size);
void context_remove(enum resource_kind kind, struct resource *resource);

/* Whether the handle is live and belongs to the current context. It need not point anywhere. */
bool context_owns(enum resource_kind kind, const void *handle);

/* Once set, every call that needs a context returns it. */
extern driver_result sticky_fault;

void context_lock(void);
void context_unlock(void);

enum needs { NEEDS_NOTHING, NEEDS_INITIALISING, NEEDS_CONTEXT };

struct call {
    driver_result refusal; /* the caller's mistake */
    driver_result failure; /* a sticky fault, or the failure that a test asked for */
};

struct call context_begin_call(const char *name, enum needs needs, driver_result injected);
void context_end_call(const struct call *call);

/* Opens a driver call, and holds the lock until it returns. The body must return `call.failure`.
 * A call that gives something back does so even then, or the caller could not avoid a leak. */
#define BEGIN_RELEASE(needs, injected)                            \
    __attribute__((cleanup(context_end_call))) struct call call = \
        context_begin_call(__func__, needs, injected);            \
    if (call.refusal)                                             \
    return call.refusal

/* Opens any other call, whose body a failure skips. */
#define BEGIN_CALL(needs, injected) \
    BEGIN_RELEASE(needs, injected); \
    if (call.failure)               \
    return call.failure

#define REFUSE(failure, format, ...) \
    journal_complain(FAILURE_##failure, "%s: " format, __func__, ##__VA_ARGS__)

#endif
