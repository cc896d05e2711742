/* The lock is not held while bytes are copied. */
#include "io/assembly.h"

#include <string.h>

/* The lock is held. The buffers only save time, so they leave most of the budget to others. */
static char *take_buffer(struct assembly_pool *pool)
{
    enum { BUDGET_SHARE = 16 };
    if (pool->count == ASSEMBLY_BUFFERS_MAX ||
        (size_t)pool->count >= budget_left(pool->budget) / BUDGET_SHARE / ASSEMBLY_SECTOR_SIZE)
        return NULL;
    char *buffer = budget_alloc(pool->budget, ASSEMBLY_SECTOR_SIZE, &(struct error){0});
    pool->count += buffer != NULL;
    return buffer;
}

enum assembly_state assembly_add(struct assembly_pool *pool, struct assembly_sector *sector,
                                 size_t offset, const void *bytes, size_t size)
{
    pthread_mutex_lock(&pool->lock);
    if (!sector->bytes && sector->filled == 0)
        sector->bytes = take_buffer(pool);
    char *buffer = sector->bytes;
    if (buffer) {
        pthread_mutex_unlock(&pool->lock);
        memcpy(buffer + offset, bytes, size);
        pthread_mutex_lock(&pool->lock);
    }
    bool is_complete = (sector->filled += size) == ASSEMBLY_SECTOR_SIZE;
    pthread_mutex_unlock(&pool->lock);
    return !buffer ? ASSEMBLY_REFUSED : is_complete ? ASSEMBLY_COMPLETE : ASSEMBLY_WAITS;
}

void assembly_finish(struct assembly_pool *pool, struct assembly_sector *sector)
{
    if (!sector->bytes)
        return;
    budget_free(pool->budget, sector->bytes);
    pthread_mutex_lock(&pool->lock);
    pool->count--;
    sector->bytes = NULL;
    pthread_mutex_unlock(&pool->lock);
}
