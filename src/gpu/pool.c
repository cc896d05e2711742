/* Allocating through the driver, and reusing what it gave. */
#include "gpu/pool.h"

#include <string.h>

enum {
    IDLE_BLOCKS_MAX = 128,
    WASTE_MAX = 4096 /* bytes that a reused block may have beyond twice what is asked */
};

struct pool_block {
    struct pool_block *next;
    char *address;
    size_t size;
    enum pool_kind kind;
    bool idle;
};

static void free_block(struct pool *pool, struct pool_block *block)
{
    const struct driver *driver = &pool->device->driver;
    if (block->kind == POOL_PINNED) {
        driver->free_pinned(block->address);
        budget_refund(pool->budget, block->size);
    } else {
        driver->free(device_address_of(block->address));
    }
    budget_free(pool->budget, block);
}

/* Returns whether it freed any. */
static bool free_idle(struct pool *pool, int spared)
{
    bool freed = false;
    for (struct pool_block **link = &pool->blocks, *block; (block = *link);) {
        if (block->idle && spared-- <= 0) {
            *link = block->next;
            free_block(pool, block);
            freed = true;
        } else {
            link = &block->next;
        }
    }
    return freed;
}

static bool allocate_pinned(struct pool *pool, struct pool_block *block, struct error *err)
{
    const struct driver *driver = &pool->device->driver;
    if (!budget_charge(pool->budget, block->size, err))
        return false;
    void *address = NULL;
    driver_result result = driver->allocate_pinned(&address, block->size, 0);
    block->address = address;
    if (result != DRIVER_SUCCESS)
        budget_refund(pool->budget, block->size);
    return driver_check(driver, result, "pin memory for its transfers", err);
}

static bool allocate_on_device(struct pool *pool, struct pool_block *block, struct error *err)
{
    const struct driver *driver = &pool->device->driver;
    device_address address = 0;
    driver_result result = driver->allocate(&address, block->size);
    memcpy(&block->address, &address, sizeof block->address);
    if (result != DRIVER_OUT_OF_MEMORY)
        return driver_check(driver, result, "allocate memory", err);
    error_set(err, "out of GPU memory: %s has no room for %zu bytes more", pool->device->facts.name,
              block->size);
    return error_hint(err, "end what else is using it, or use --device cpu");
}

static bool allocate(struct pool *pool, struct pool_block *block, struct error *err)
{
    return block->kind == POOL_PINNED ? allocate_pinned(pool, block, err)
                                      : allocate_on_device(pool, block, err);
}

char *pool_take(struct pool *pool, enum pool_kind kind, size_t size, struct error *err)
{
    struct pool_block *best = NULL;
    for (struct pool_block *block = pool->blocks; block; block = block->next)
        if (block->idle && block->kind == kind && block->size >= size &&
            block->size <= 2 * size + WASTE_MAX && (!best || block->size < best->size))
            best = block;
    if (best) {
        best->idle = false;
        return best->address;
    }
    struct pool_block *block = budget_alloc(pool->budget, sizeof *block, err);
    if (!block)
        return NULL;
    *block = (struct pool_block){.size = size, .kind = kind};
    if (!allocate(pool, block, err) && !(free_idle(pool, 0) && allocate(pool, block, err))) {
        budget_free(pool->budget, block);
        return NULL;
    }
    block->next = pool->blocks;
    pool->blocks = block;
    return block->address;
}

void pool_give(struct pool *pool, const void *address)
{
    if (!address)
        return;
    struct pool_block **link = &pool->blocks;
    while ((*link)->address != address)
        link = &(*link)->next;
    struct pool_block *block = *link;
    *link = block->next;
    block->next = pool->blocks;
    block->idle = true;
    pool->blocks = block;
    free_idle(pool, IDLE_BLOCKS_MAX);
}

void pool_close(struct pool *pool)
{
    free_idle(pool, 0);
}
