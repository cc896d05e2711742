/* Stand-ins for the calls that get memory and threads. */
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fault.h"

static bool refuses(const char *call)
{
    return fault_fails(fault_meet("memory", call), ENOMEM);
}

static _Thread_local bool starts_thread;

/* A sanitizer allocates while a thread starts, on both sides, and cannot bear a refusal. */
#ifdef SANITIZED
#define REAL(name) __interceptor_##name
#define REFUSES(call) (!starts_thread && gettid() == getpid() && refuses(call))
#else
#define REAL(name) __libc_##name
#define REFUSES(call) refuses(call)
#endif

void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *block, size_t size);

/* Defining these, instead of wrapping them, reaches the shared libraries too. */
void *malloc(size_t size)
{
    return REFUSES("malloc") ? NULL : REAL(malloc)(size);
}

void *calloc(size_t count, size_t size)
{
    return REFUSES("calloc") ? NULL : REAL(calloc)(count, size);
}

void *realloc(void *block, size_t size)
{
    return REFUSES("realloc") ? NULL : REAL(realloc)(block, size);
}

WRAPPER(int, posix_memalign, void **block, size_t alignment, size_t size)
{
    return refuses("posix_memalign") ? ENOMEM : __real_posix_memalign(block, alignment, size);
}

WRAPPER(void *, mmap64, void *address, size_t size, int access, int flags, int fd, off_t offset)
{
    enum effect effect = fault_meet(fd < 0 ? "memory" : "map", "mmap");
    if (fault_fails(effect, ENOMEM))
        return MAP_FAILED;
    void *mapping = __real_mmap64(address, size, access, flags, fd, offset);
    fault_follow(effect, fd);
    return mapping;
}

WRAPPER(void *, mremap, void *block, size_t old_size, size_t size, int flags)
{
    return refuses("mremap") ? MAP_FAILED : __real_mremap(block, old_size, size, flags);
}

WRAPPER(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
        void *(*start)(void *), void *argument)
{
    if (fault_meet("spawn", "pthread_create") == EFFECT_FAIL)
        return EAGAIN;
#ifdef SANITIZED
    attributes = NULL; /* ThreadSanitizer's own state would fill most of the stack that they give */
#endif
    starts_thread = true;
    int failure = __real_pthread_create(thread, attributes, start, argument);
    starts_thread = false;
    return failure;
}
