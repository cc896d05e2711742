/* zlib's memory, counted by a budget. */
#ifndef TENSQ_IO_COMPRESSION_ZLIB_MEMORY_H
#define TENSQ_IO_COMPRESSION_ZLIB_MEMORY_H

#include <zlib.h>

#include "base/budget.h"

static inline void *zlib_allocate(void *budget, uInt count, uInt size)
{
    struct error ignored;
    return budget_alloc(budget, (size_t)count * size, &ignored);
}

static inline void zlib_free(void *budget, void *block)
{
    budget_free(budget, block);
}

/* A stream that is yet to be initialised. */
static inline z_stream zlib_stream(struct budget *budget)
{
    return (z_stream){.zalloc = zlib_allocate, .zfree = zlib_free, .opaque = budget};
}

static inline bool zlib_fail_memory(const char *name, struct error *err)
{
    error_set(err, "%s: out of memory: zlib would pass the budget", name);
    return error_hint(err, "the budget is the memory available, or $TENSQ_MEMORY if set");
}

#endif
