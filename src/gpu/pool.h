/* Device memory and pinned host memory. The driver is slow to allocate either, so blocks that are
 * given back wait for a later stage. Call from the thread that opened the device. */
#ifndef TENSQ_GPU_POOL_H
#define TENSQ_GPU_POOL_H

#include "base/budget.h"
#include "gpu/device.h"

/* Set the first two and leave the rest zero. Pinned memory counts against the budget. */
struct pool {
    const struct device *device;
    struct budget *budget;
    struct pool_block *blocks; /* the most recently used first */
};

enum pool_kind { POOL_DEVICE, POOL_PINNED };

/* At least `size` bytes, which is not 0, or NULL with `err` set. A device's block is named by its
 * address, which the host must not follow. */
char *pool_take(struct pool *pool, enum pool_kind kind, size_t size, struct error *err);

/* No queued work may still use the block. NULL is allowed. */
void pool_give(struct pool *pool, const void *address);

/* Frees all blocks, which must have been given back. */
void pool_close(struct pool *pool);

static inline device_address device_address_of(const void *address)
{
    return (uintptr_t)address;
}

#endif
